#include "artifact/facts.hpp"

#include <algorithm>

#include "platform/policy.hpp"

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

}  // namespace relctl
