#include <fmt/format.h>

#include "base/demangle.hpp"
#include "base/lists.hpp"
#include "dependencies/derive.hpp"
#include "dependencies/torch_builds.hpp"
#include "packaging/pythons.hpp"
#include "rules/checks.hpp"

namespace relctl {
namespace rule {

const Rule torch_abi({
    .name = "torch-abi",
    .topic = Topic::native_code,
    .finds = "A binary that uses torch's C++ interface, where more than one minor release of torch is "
             "allowed. One that uses a stable function, or a C++ string ABI, that an allowed torch lacks.",
    .why = "pip takes another torch, and the import fails with `undefined symbol`.",
    .remedy = "Require the torch that it was built with, as `torch==2.11.*`.",
});

}  // namespace rule

namespace {

// `Ss` is the old std::string, where it is not a part of some name.
bool has_old_string(const std::string& symbol) {
    return symbol.contains("Ss") && !symbol.contains("__cxx11") && demangle(symbol).contains("std::string");
}

void check_string_abi(const CheckContext& context, const MemberFacts& binary, const Strings& symbols,
                      const std::vector<Version>& allowed, Findings& findings) {
    const Version first_with_new{{2, 7}};
    if (const std::string* old = find_first(symbols, has_old_string);
        old != nullptr && allowed.back() >= first_with_new) {
        findings.error(
            rule::torch_abi, binary.name,
            fmt::format("it uses the old C++ string ABI, in {}, and torch has the new one from 2.7 on",
                        demangle(*old)),
            "build without -D_GLIBCXX_USE_CXX11_ABI=0, against the torch that is required");
    } else if (context.for_pypi() && allowed.front() < first_with_new &&
               std::ranges::any_of(symbols, [](const std::string& each) { return each.contains("cxx11"); })) {
        findings.error(rule::torch_abi, binary.name,
                       fmt::format("it uses the new C++ string ABI, and PyPI's torch {} has the old one",
                                   allowed.front().text()),
                       "build with -D_GLIBCXX_USE_CXX11_ABI=0, or require torch 2.7 or later");
    }
}

}  // namespace

std::vector<Version> allowed_torches(const DeclaredRequirement& torch, const WheelName& wheel) {
    const TorchReleases& known = builtin_torch_releases();
    const std::optional<std::string> python =
        wheel.abis[0].starts_with("cp") ? oldest_python_of(wheel) : std::nullopt;
    std::vector<Version> allowed;
    for (int minor = 0; minor <= known.rbegin()->first.part(1) + 1; ++minor) {
        const Version release{{2, minor}};
        const auto row = known.lower_bound(release);
        if (python && row != known.end() && !std::ranges::contains(row->second.pythons, *python)) continue;
        if (allows_release(torch.specifiers, release) &&
            std::ranges::any_of(Strings{".0", ".1", ".2", ".3"}, [&](const std::string& patch) {
                return torch.allows(release.text() + patch) ||
                       torch.specifiers.contains(release.text() + patch);
            })) {
            allowed.push_back(release);
        }
    }
    return allowed;
}

void check_torch_abi(const CheckContext& context, Findings& findings) {
    const std::optional<DeclaredRequirement> torch = requirement_for(context.requirements, "torch");
    if (!torch || !context.artifact.wheel_name) return;
    std::vector<const MemberFacts*> users = context.binaries();
    std::erase_if(users, [](const MemberFacts* binary) { return !uses_torch(*binary->elf); });
    const std::vector<Version> allowed =
        users.empty() ? std::vector<Version>() : allowed_torches(*torch, *context.artifact.wheel_name);
    if (allowed.empty()) return;
    // As in torch28/_C.so beside torch29/_C.so: the package picks the one that fits.
    const bool chooses = users.size() > 1 && std::ranges::all_of(users, [](const MemberFacts* binary) {
                             return matches_any({"*torch2*", "*torch[-_]2*", "*pt2[0-9_]*"}, binary->name);
                         });
    if (chooses) {
        findings.unproven.push_back(
            {"that it has a module for each torch that it allows", "the package chooses among its own"});
        return;
    }
    for (const MemberFacts* binary : users) {
        const Strings symbols = unstable_torch_imports(*binary->elf);
        const std::optional<Version> floor = stable_torch_floor({binary});
        if (!symbols.empty() && allowed.size() > 1) {
            findings
                .add(error_if(!torch->is_optional), rule::torch_abi, binary->name,
                     fmt::format("it uses torch's C++ interface, as in {}, so it works with one minor "
                                 "release; `{}` allows several",
                                 demangle(symbols[0]).substr(0, 200), torch->text),
                     "require the one that it was built with, as in torch==2.11.*, or use only torch's "
                     "stable ABI")
                .cause = "unstable";
        } else if (!symbols.empty()) {
            check_string_abi(context, *binary, symbols, allowed, findings);
        } else if (floor > allowed.front() && std::ranges::any_of(binary->elf->imports, [](const auto& name) {
                       return name.contains("torch_");
                   })) {
            // Most of the first stable functions are older than the promise that came with 2.9.
            findings.add(error_if(!torch->is_optional && floor > first_release_with("")), rule::torch_abi,
                         binary->name,
                         fmt::format("it uses torch's stable ABI as of {}, and `{}` allows {}",
                                     floor.value().text(), torch->text, allowed.front().text()),
                         "require torch>=" + floor.value().text());
        }
    }
}

}  // namespace relctl
