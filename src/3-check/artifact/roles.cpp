#include "artifact/roles.hpp"

#include <algorithm>
#include <set>

#include "artifact/linkage.hpp"
#include "base/paths.hpp"

namespace relctl {

Roles roles_of(const std::vector<const MemberFacts*>& binaries, const std::string& dest,
               const std::string& main, const Strings& vendored) {
    std::set<std::string_view> needed;
    for (const MemberFacts* binary : binaries)
        needed.insert(binary->elf->needed.begin(), binary->elf->needed.end());
    Roles roles;
    for (const MemberFacts* binary : binaries) {
        const std::string name = base_name(binary->name);
        const bool is_named_so =
            without_vendor_hash(name) != name ||
            (folder_of(binary->name).ends_with(".libs") && folder_of(binary->name) != dest);
        const bool is_copy = std::ranges::contains(vendored, binary->name) ||
                             (is_named_so && needed.contains(binary->elf->dll ? lower(name) : name));
        roles[binary->name] = binary->name == main ? Role::main : (is_copy ? Role::vendored : Role::output);
    }
    return roles;
}

}  // namespace relctl
