#include "rules/context.hpp"

#include "artifact/modules.hpp"
#include "base/lists.hpp"
#include "platform/tables.hpp"

namespace relctl {

std::vector<const MemberFacts*> CheckContext::binaries() const {
    std::vector<const MemberFacts*> own = artifact.binaries();
    std::erase_if(own, [&](const MemberFacts* binary) { return binary->elf->machine != machine; });
    return own;
}

std::span<const Dependency> CheckContext::dependencies_of(const MemberFacts& binary) const {
    const auto found = dependencies.find(&binary);
    return found == dependencies.end() ? std::span<const Dependency>() : found->second;
}

std::set<const MemberFacts*> CheckContext::imported_binaries() const {
    std::vector<const MemberFacts*> next = binaries();
    std::erase_if(next, [](const MemberFacts* binary) { return !is_module(*binary); });
    std::set<const MemberFacts*> seen;
    while (!next.empty()) {
        const MemberFacts* binary = next.back();
        next.pop_back();
        if (!seen.insert(binary).second) continue;
        for (const Dependency& each : dependencies_of(*binary)) {
            if (each.found != nullptr) next.push_back(each.found);
        }
    }
    return seen;
}

const DeclaredRequirement* CheckContext::likely_supplier(const MemberFacts& binary,
                                                         const std::string& library) const {
    const Strings tops = map_each(folders_searched(binary), [](const std::string& folder) {
        return escaped_name(split_once(split_once(folder, "/").first, ".").first);
    });
    const std::string stem = escaped_name(split_once(library, ".so").first);
    return find_first(requirements, [&](const DeclaredRequirement& each) {
        const std::string name = split_once(each.key, "_cu1").first;
        const bool is_pinned =
            each.specifiers.starts_with("==") && each.allows(artifact.wheel_name.value().version);
        const bool is_likely =
            is_pinned || std::ranges::contains(tops, name) || stem.contains(name) ||
            matches_any({"lib*", "*torch*", "nvidia_*", "tensorflow*", "tbb*", "mkl*", "intel_*"}, name);
        return is_likely && is_unseen(each);
    });
}

bool CheckContext::system_has(const std::string& library) const {
    if (supplier_of(library) == Supplier::driver) return true;
    // With no claim, the newest level still says which libraries every system has.
    return policy ? policy->allows_library(library)
                  : policies_for(Libc::glibc, "x86_64").back().allows_library(library) ||
                        library.starts_with("libc.musl-");
}

bool CheckContext::is_left_outside(const MemberFacts& binary, const std::string& library) const {
    const CoreExpectation* core = expected.core_of(binary.name);
    return matches_any(expected.external, library) ||
           (core != nullptr && matches_any(core->external, library));
}

bool CheckContext::is_supplied(const std::string& library) const {
    return !expected.supplies.empty() && std::ranges::all_of(expected.supplies, [&](const Supply& supply) {
        return supply.libraries.contains(library);
    });
}

const DeclaredRequirement* CheckContext::unseen_requirement(const Strings& globs) const {
    return find_first(requirements, [&](const DeclaredRequirement& each) {
        return !each.is_optional && matches_any(globs, each.key) && is_unseen(each);
    });
}

// One that is at hand may have its own, which are not.
bool CheckContext::is_unseen(const DeclaredRequirement& requirement) const {
    const auto is_own = [&](const std::string& key) {
        return std::ranges::contains(requirements, key, &DeclaredRequirement::key);
    };
    return requirement.is_optional || expected.supplies.empty() ||
           std::ranges::any_of(expected.supplies, [&](const Supply& supply) {
               return std::ranges::contains(supply.missing, requirement.key) ||
                      !std::ranges::all_of(supply.missing, is_own);
           });
}

}  // namespace relctl
