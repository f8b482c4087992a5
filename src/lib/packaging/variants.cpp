#include "packaging/variants.hpp"

#include <fmt/format.h>

#include "base/error.hpp"

namespace relctl {
namespace {

void require_variant_word(const std::string& word, std::string_view punctuation) {
    if (!is_word(word, punctuation) || lower(word) != word)
        throw Malformed(fmt::format("`{}` cannot be part of a property", word));
}

}  // namespace

Json variant_metadata(const std::string& label, const VariantProperties& properties) {
    const Json provider{{"requires", Strings{"nvidia-variant-provider>=0.0.1,<1"}},
                        {"plugin-api", "nvidia_variant_provider.plugin:NvidiaVariantPlugin"}};
    return {{"$schema", "https://variants-schema.wheelnext.dev/peps/850/v0.2.0.json"},
            {"default-priorities", {{"namespace", Strings{"nvidia"}}}},
            {"providers", {{"nvidia", provider}}},
            {"variants", {{label, properties}}}};
}

VariantProperties parse_variant_metadata(std::string_view text, const std::string& label) {
    const Json document = parse_json_object(text);
    VariantProperties properties;
    Strings namespaces;
    try {
        if (!document.at("$schema").is_string()) throw Malformed("its `$schema` is not an address");
        if (document.at("variants").size() != 1 || !document.at("variants").contains(label))
            throw Malformed(fmt::format("it must describe the variant `{}`, and no other", label));
        document.at("variants").at(label).get_to(properties);
        document.at("default-priorities").at("namespace").get_to(namespaces);
        const Json providers = document.value("providers", Json::object());
        const bool has_all = std::ranges::all_of(
            namespaces, [&](const std::string& space) { return providers.contains(space); });
        if (document.contains("providers") && (!has_all || providers.size() != namespaces.size()))
            throw Malformed("its `providers` are not the namespaces of `default-priorities`");
    } catch (const Json::exception& error) {
        throw Malformed(split_once(error.what(), "] ").second);
    }
    if (properties.empty() != (label == null_variant))
        throw Malformed("the variant with no properties, and only that, is called `null`");
    for (const auto& [space, features] : properties) {
        if (!std::ranges::contains(namespaces, space))
            throw Malformed(fmt::format("`default-priorities` lacks the namespace `{}`", space));
        require_variant_word(space, "_");
        for (const auto& [feature, values] : features) {
            require_variant_word(feature, "_");
            if (values.empty()) throw Malformed(fmt::format("`{}` has no value", feature));
            for (const std::string& value : values) require_variant_word(value, "_.");
        }
    }
    return properties;
}

void merge_variant_metadata(Json& all, const Json& more) try {
    if (all.is_null()) all = more;
    for (const char* key : {"variants", "providers"}) {
        const Json entries = more.value(key, Json::object());
        for (const auto& [name, value] : entries.items()) {
            if (all[key].emplace(name, value).first.value() != value)
                throw Malformed(fmt::format("two wheels of one version give `{}` different meanings", name));
        }
    }
    const Strings ours = all.at("default-priorities").at("namespace");
    const Strings theirs = more.at("default-priorities").at("namespace");
    const auto [end_of_ours, end_of_theirs] = std::ranges::mismatch(ours, theirs);
    if (all["$schema"] != more.at("$schema") || (end_of_ours != ours.end() && end_of_theirs != theirs.end()))
        throw Malformed("two wheels of one version differ in their `$schema` or `default-priorities`");
    if (end_of_theirs != theirs.end()) all["default-priorities"]["namespace"] = theirs;
} catch (const Json::exception& error) {
    throw Malformed(split_once(error.what(), "] ").second);
}

}  // namespace relctl
