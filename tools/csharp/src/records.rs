//! Structs without pointers, which C# and the library share as they are.

use std::collections::BTreeSet;

use anyhow::{Result, bail};

use crate::api::{Api, Record, Slot, Type};
use crate::choices::is_by_hand;
use crate::code::Code;
use crate::docs::xml;
use crate::names::{camel, from_raw, pascal, place_name, public, raw, to_raw, type_name};

pub fn structs(api: &Api) -> Result<Code> {
    let mut code = Code::default();
    let mut arrays = BTreeSet::new();
    let is_plain = |it: &&Record| !it.is_handle() && !it.is_config() && !is_by_hand(&it.name);
    for record in api.records.iter().filter(is_plain) {
        let mut body = Code::default();
        let mut fields = record.fields.as_slice();
        while let [field, rest @ ..] = fields {
            if let Some(name) = place_name(&record.name, fields) {
                place(api, &mut body, &name, field, &rest[0]);
                fields = &rest[1..];
                continue;
            }
            match &field.of {
                Type::Array(element, length) if element.name() == "c_char" => {
                    text(api, &mut body, field, *length);
                }
                Type::Array(element, length) => {
                    let of = array_type(raw(api, element), *length, &mut arrays);
                    body.summary(&xml(api, &field.doc, None))
                        .line(format!("public {of} {};", pascal(&field.name)));
                }
                Type::Named(_) => number(api, &mut body, record, field),
                _ => bail!("{}.{} is a pointer", record.name, field.name),
            }
            fields = rest;
        }
        code.summary(&xml(api, &record.doc, None))
            .line(format!("[Native(\"{}\"), StructLayout(LayoutKind.Sequential)]", record.name))
            .block(format!("public unsafe partial struct {}", type_name(&record.name)), body);
    }
    arrays.iter().for_each(|(element, length)| array(&mut code, element, *length));
    Ok(code)
}

pub fn is_hidden(field: &Slot) -> bool {
    field.name == "size" || field.name.starts_with("reserved")
}

fn number(api: &Api, body: &mut Code, record: &Record, field: &Slot) {
    let (public, raw) = (public(api, &record.name, field, &field.of), raw(api, &field.of));
    let (name, kept) = (pascal(&field.name), camel(&field.name));
    if is_hidden(field) {
        body.gap().line(format!("internal {raw} {kept};"));
    } else if public == "bool" || raw == "nuint" {
        let (get, set) = (from_raw(&kept, &public, &raw), to_raw("value", &public, &raw));
        body.summary(&xml(api, &field.doc, None))
            .line(format!(
                "public {public} {name} {{ readonly get => {get}; set => {kept} = {set}; }}"
            ))
            .line(format!("private {raw} {kept};"));
    } else {
        body.summary(&xml(api, &field.doc, None)).line(format!("public {public} {name};"));
    }
}

fn place(api: &Api, body: &mut Code, name: &str, x: &Slot, y: &Slot) {
    let doc = xml(api, &x.doc, None);
    let (x, y) = (camel(&x.name), camel(&y.name));
    let accessors = [
        format!("readonly get => MapPoint.FromBits({x}, {y});"),
        format!("set => ({x}, {y}) = (value.X.Bits, value.Y.Bits);"),
    ];
    body.summary(&doc)
        .block(format!("public MapPoint {}", pascal(name)), Code::from_iter(accessors))
        .line(format!("private int {x}, {y};"));
}

fn text(api: &Api, body: &mut Code, field: &Slot, length: u64) {
    let (name, kept) = (pascal(&field.name), camel(&field.name));
    let accessors = [
        format!("get {{ fixed (byte* text = {kept}) return Utf8.Read(text, {length}); }}"),
        format!("set {{ fixed (byte* text = {kept}) Utf8.Write(value, text, {length}); }}"),
    ];
    body.summary(&xml(api, &field.doc, None))
        .block(format!("public string {name}"), Code::from_iter(accessors))
        .line(format!("private fixed byte {kept}[{length}];"));
}

/// The struct that stands for an array. One that is not written by hand is added to `wanted`.
pub fn array_type(element: String, length: u64, wanted: &mut BTreeSet<(String, u64)>) -> String {
    match (element.as_str(), length) {
        ("float", 3) => "ScenePoint".to_owned(),
        ("float", 4) => "Rgba".to_owned(),
        _ => {
            let name = array_name(&element, length);
            wanted.insert((element, length));
            name
        }
    }
}

fn array_name(element: &str, length: u64) -> String {
    format!("{}Array{length}", pascal(element).replace("Uint", "UInt"))
}

fn array(code: &mut Code, element: &str, length: u64) {
    let mut body = Code::default();
    body.summary("How many values it holds.")
        .line(format!("public const int Length = {length};"))
        .gap()
        .line(format!("private fixed {element} values[Length];"))
        .summary("The value at an index from 0.")
        .line(format!("public readonly {element} this[int index] =>"))
        .line("    (uint)index < Length ? values[index] : throw new IndexOutOfRangeException();");
    code.summary("An array that lies inside another struct.")
        .block(format!("public unsafe struct {}", array_name(element, length)), body);
}
