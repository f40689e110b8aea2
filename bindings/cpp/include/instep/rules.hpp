#pragma once

#include "calls.hpp"

namespace instep {

/// A game's checked rules. Whatever is made from them keeps its own reference.
class Rules : public detail::Owner<InstepRules, instep_rules_free> {
public:
    using Owner::Owner;

    /// "skirmish" or "tug".
    static Rules builtin(std::string_view name) {
        return detail::make<Rules>(instep_rules_builtin, detail::CText(name));
    }
    /// Each line of the error starts with `file_name`.
    static Rules parse(ByteSpan file, std::string_view file_name = {}) {
        return detail::make<Rules>(instep_rules_parse, file.data(), file.size(),
                                   detail::c_text_or_null(std::string(file_name)));
    }
    static Rules load(const std::filesystem::path &path) {
        return detail::make<Rules>(instep_rules_load, detail::CText(detail::utf8(path)));
    }

    /// The same game under another recipe, such as "-nt-cc". Ids may differ in the result.
    [[nodiscard]] Rules with_recipe(std::string_view code) const {
        return detail::make<Rules>(instep_rules_with_recipe, handle(), detail::CText(code));
    }
    /// As if the file gave `value` for `key`: "9000" for "units.castle.health", say.
    [[nodiscard]] Rules with_value(std::string_view key, std::string_view value) const {
        return detail::make<Rules>(instep_rules_with_value, handle(), detail::CText(key),
                                   detail::CText(value));
    }

    std::uint64_t hash() const { return detail::get<std::uint64_t>(instep_rules_hash, handle()); }
    std::string game_name() const { return detail::text(instep_rules_game_name, handle()); }
    std::string recipe() const { return detail::text(instep_rules_recipe, handle()); }
    RulesInfo info() const { return detail::get<RulesInfo>(instep_rules_info, handle()); }
    /// The most seats on a map that is generated for these rules.
    std::uint32_t generated_seat_cap() const {
        return detail::get<std::uint32_t>(instep_rules_generated_seat_cap, handle());
    }

    /// A list's ids run from 1 to this.
    Id count(RulesList list) const {
        return detail::get<Id>(instep_rules_count, handle(), detail::code(list));
    }
    std::string name(RulesList list, Id id) const {
        return detail::text(instep_rules_name, handle(), detail::code(list), id);
    }
    Id find(RulesList list, std::string_view name) const {
        return detail::get<Id>(instep_rules_find, handle(), detail::code(list),
                               detail::CText(name));
    }

    std::string command_title(Id command) const {
        return detail::text(instep_rules_command_title, handle(), command);
    }
    std::string command_about(Id command) const {
        return detail::text(instep_rules_command_about, handle(), command);
    }
    KindInfo kind(Id id) const { return detail::get<KindInfo>(instep_rules_kind, handle(), id); }
    AbilityInfo ability(Id id) const {
        return detail::get<AbilityInfo>(instep_rules_ability, handle(), id);
    }
    UpgradeInfo upgrade(Id id) const {
        return detail::get<UpgradeInfo>(instep_rules_upgrade, handle(), id);
    }
    EffectInfo effect(Id id) const {
        return detail::get<EffectInfo>(instep_rules_effect, handle(), id);
    }
    /// The ids for one row of a kind's buttons.
    std::vector<Id> kind_offers(Id kind, Offer offer) const {
        return detail::list<Id>(instep_rules_kind_offers, handle(), kind, detail::code(offer));
    }
    /// What a seat needs before it can have a kind, an upgrade or an ability.
    std::vector<Requirement> requirements(RulesList list, Id id) const {
        return detail::list<Requirement>(instep_rules_requirements, handle(), detail::code(list),
                                         id);
    }
};

}  // namespace instep
