//! The C# names and types of what the header declares.

use heck::{ToLowerCamelCase, ToSnakeCase, ToUpperCamelCase};

use crate::api::{Api, Slot, Type, families_in};
use crate::choices::{self, chosen};

const KEYWORDS: &[&str] =
    &["base", "checked", "default", "event", "fixed", "is", "lock", "object", "out", "string"];

pub fn pascal(name: &str) -> String {
    name.to_upper_camel_case()
}

pub fn camel(name: &str) -> String {
    unreserved(&name.to_lower_camel_case())
}

pub fn unreserved(name: &str) -> String {
    if KEYWORDS.contains(&name) { format!("@{name}") } else { name.to_owned() }
}

/// The type that C# passes to the library in place of a Rust one.
pub fn raw(api: &Api, of: &Type) -> String {
    match of {
        Type::In(to) | Type::Out(to) => raw(api, to) + "*",
        Type::Array(element, _) => raw(api, element),
        Type::Named(name) => match name.as_str() {
            "u8" | "c_char" => "byte",
            "u16" => "ushort",
            "u32" | "InstepFlag" => "uint",
            "i32" | "InstepResult" => "int",
            "u64" => "ulong",
            "i64" => "long",
            "usize" => "nuint",
            "f32" => "float",
            "f64" => "double",
            "c_void" => "void",
            name if api.record(name).is_some_and(|it| it.is_handle() || it.is_config()) => name,
            name => return type_name(name),
        }
        .to_owned(),
    }
}

pub fn type_name(record: &str) -> String {
    chosen(choices::NAMES, record).unwrap_or(record.trim_start_matches("Instep")).to_owned()
}

pub fn enum_name(family: &str) -> String {
    let usual = || pascal(family.trim_start_matches("INSTEP_"));
    chosen(choices::NAMES, family).map_or_else(usual, String::from)
}

pub fn family_of<'a>(api: &'a Api, constant: &str) -> Option<&'a str> {
    let families = api.families.iter().filter(|family| constant.starts_with(*family));
    families.max_by_key(|family| family.len()).map(String::as_str)
}

/// The constant's type or class, and its name there.
pub fn constant_name(api: &Api, constant: &str) -> (String, String) {
    match family_of(api, constant) {
        Some(family) => (enum_name(family), pascal(&constant[family.len()..])),
        None => ("Constants".to_owned(), pascal(constant.trim_start_matches("INSTEP_"))),
    }
}

/// The class that a function goes to, and what is left of its name.
pub fn home<'a>(api: &Api, function: &'a str) -> (String, &'a str) {
    let handles = api.records.iter().filter(|record| record.is_handle());
    let handles = handles.map(|it| (it.name.to_snake_case() + "_", type_name(&it.name)));
    let others = choices::CLASSES.iter().chain(&[("instep_", "Library")]);
    let (prefix, class) = handles
        .chain(others.map(|&(prefix, class)| (prefix.to_owned(), class.to_owned())))
        .filter(|(prefix, _)| function.starts_with(prefix))
        .max_by_key(|(prefix, _)| prefix.len())
        .unwrap_or_default();
    (class, &function[prefix.len()..])
}

/// The type that users see for a number or a struct, `of`, that `slot` holds or points to.
pub fn public(api: &Api, owner: &str, slot: &Slot, of: &Type) -> String {
    let family = chosen(choices::FAMILIES, &format!("{owner}.{}", slot.name))
        .or(chosen(choices::FAMILIES, &slot.name))
        .or(families_in(&slot.doc).next());
    match (of.name(), family) {
        ("u32" | "u8", Some(family)) => enum_name(family),
        ("i32", _) if choices::FIXED_POINT.contains(&slot.name.as_str()) => "Fixed".to_owned(),
        ("InstepFlag", _) => "bool".to_owned(),
        ("c_void", _) => "byte".to_owned(),
        ("usize", _) => "int".to_owned(),
        (name, _) if api.record(name).is_some() => type_name(name),
        _ => raw(api, of),
    }
}

/// Turns an expression of a public type into the raw one.
pub fn to_raw(value: &str, public: &str, raw: &str) -> String {
    match public {
        _ if public == raw => value.to_owned(),
        "bool" => format!("{value} ? 1u : 0u"),
        "Fixed" => format!("{value}.Bits"),
        "int" => format!("checked(({raw}){value})"),
        _ => format!("({raw}){value}"),
    }
}

pub fn from_raw(value: &str, public: &str, raw: &str) -> String {
    match public {
        _ if public == raw => value.to_owned(),
        "bool" => format!("{value} != 0"),
        "Fixed" => format!("Fixed.FromBits({value})"),
        _ => format!("({public}){value}"),
    }
}

/// If `slots` begin with the x and the y of one place, a name for it: "start" for `start_x`.
pub fn place_name(owner: &str, slots: &[Slot]) -> Option<String> {
    let [x, y, ..] = slots else { return None };
    let is_fixed = |slot: &Slot| slot.of.pointee().unwrap_or(&slot.of).name() == "i32";
    let (before, after) = x.name.rsplit_once('x')?;
    let is_pair = is_fixed(x) && is_fixed(y) && y.name == format!("{before}y{after}");
    (is_pair && !choices::IN_WHOLE_TILES.contains(&owner)).then(|| match (before, after) {
        ("", "") => "position".to_owned(),
        ("", number) => format!("corner{number}"),
        (name, _) => name.trim_end_matches('_').to_owned(),
    })
}
