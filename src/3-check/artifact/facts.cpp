#include "artifact/facts.hpp"

#include <algorithm>

namespace relctl {

const MemberFacts* ArtifactFacts::member(const std::string& name) const {
    const auto found = std::ranges::lower_bound(members, name, {}, &MemberFacts::name);
    return found != members.end() && found->name == name ? &*found : nullptr;
}

std::vector<const MemberFacts*> ArtifactFacts::binaries() const {
    std::vector<const MemberFacts*> result;
    for (const MemberFacts& member : members) {
        if (member.elf && member.elf->is_sound()) result.push_back(&member);
    }
    return result;
}

Strings ArtifactFacts::dist_infos() const {
    Strings folders;
    for (const MemberFacts& member : members) {
        const auto [top, rest] = split_once(member.name, "/");
        if (top.ends_with(".dist-info") && !rest.empty() && (folders.empty() || folders.back() != top)) {
            folders.push_back(top);
        }
    }
    return folders;
}

bool ArtifactFacts::is_for_another_system() const {
    return wheel_name && std::ranges::none_of(wheel_name->platforms, [](const std::string& tag) {
               return tag == "any" || tag.contains("linux");
           });
}

Loading ArtifactFacts::loading() const {
    Loading all;
    for (const MemberFacts& each : members) {
        all.opens_libraries = all.opens_libraries || each.loading.opens_libraries;
        all.shares_symbols = all.shares_symbols || each.loading.shares_symbols;
        all.opens_modules = all.opens_modules || each.loading.opens_modules;
    }
    return all;
}

std::optional<Headers> ArtifactFacts::metadata() const try {
    const Strings folders = dist_infos();
    const MemberFacts* file = nullptr;
    if (kind == ArtifactKind::wheel && folders.size() == 1) file = member(folders[0] + "/METADATA");
    if (kind == ArtifactKind::sdist && !members.empty())
        file = member(split_once(members[0].name, "/").first + "/PKG-INFO");
    return file != nullptr && file->text ? std::optional(Headers(*file->text)) : std::nullopt;
} catch (const PastLimit&) {
    return std::nullopt;
}

std::optional<std::string> ArtifactFacts::dist_info_text(const std::string& name) const {
    const Strings folders = dist_infos();
    const MemberFacts* file = folders.empty() ? nullptr : member(folders[0] + "/" + name);
    return file != nullptr ? file->text : std::nullopt;
}

std::optional<VariantProperties> ArtifactFacts::variant_properties() const {
    if (!wheel_name || wheel_name->variant.empty()) return std::nullopt;
    try {
        return parse_variant_metadata(dist_info_text(variant_file).value_or(""), wheel_name->variant);
    } catch (const Malformed&) {
        return std::nullopt;
    }
}

}  // namespace relctl
