#include <fmt/format.h>

#include "base/demangle.hpp"
#include "base/lists.hpp"
#include "rules/checks.hpp"

namespace relctl {
namespace rule {

const Rule numpy_abi({
    .name = "numpy-abi",
    .topic = Topic::native_code,
    .finds =
        "A binary that was built for NumPy 1, where NumPy 2 is allowed. Warns if NumPy is only optional.",
    .why = "The import fails, or arrays come back with wrong values.",
    .remedy = "Build with NumPy 2 and pybind11 2.12 or later, or require `numpy<2`.",
});

const Rule jax_abi({
    .name = "jax-abi",
    .topic = Topic::native_code,
    .finds = "A binary with handlers for JAX, where any release of JAX is allowed.",
    .why = "A release that is older than the one it was built with refuses the handlers, and then starts no "
           "backend.",
    .remedy = "Require at least the `jaxlib` that it was built with.",
});

const Rule pybind11_abi({
    .name = "pybind11-abi",
    .topic = Topic::native_code,
    .finds = "Warns of a module that uses a class which another module binds, inside or in a dependency that "
             "was fetched, where their pybind11s keep separate registries.",
    .why = "A call that is given such an object raises `TypeError`.",
    .remedy = "Build both with the same pybind11 and compiler.",
});

}  // namespace rule

namespace {

void check_numpy(const CheckContext& context, const MemberFacts& binary, Findings& findings) {
    const std::optional<DeclaredRequirement> numpy = requirement_for(context.requirements, "numpy");
    const bool allows_second =
        std::ranges::any_of(split("2.0 2.1 2.2 2.3 2.4 2.5 2.99"),
                            [&](const std::string& release) { return !numpy || numpy->allows(release); });
    if (!allows_second) return;
    findings.add(error_if(numpy && !numpy->is_optional), rule::numpy_abi, binary.name,
                 fmt::format("it was built for NumPy 1, and {} NumPy 2",
                             numpy ? "`" + numpy->text + "` allows" : "its requirements do not rule out"),
                 "build it with NumPy 2 and pybind11 2.12 or later, or require numpy<2");
}

void check_jax(const CheckContext& context, const MemberFacts& binary, Findings& findings) {
    DeclaredRequirements jaxes = context.requirements;
    std::erase_if(jaxes,
                  [](const DeclaredRequirement& each) { return !matches_any({"jax", "jaxlib"}, each.key); });
    const auto has_floor = [](const DeclaredRequirement& each) { return !each.allows("0.0.1"); };
    if (jaxes.empty() || std::ranges::any_of(jaxes, has_floor)) return;
    findings.add(
        error_if(!std::ranges::all_of(jaxes, &DeclaredRequirement::is_optional)), rule::jax_abi, binary.name,
        fmt::format("it has FFI handlers for JAX, and `{}` allows older releases that refuse to load them",
                    jaxes[0].text),
        "require at least the jaxlib that it was built with");
}

void check_pybind11(const MemberFacts& binary, const std::vector<Supply::Library>& others,
                    Findings& findings) {
    const ProcessEffects& ours = binary.elf->effects;
    for (const auto& [distribution, other] : others) {
        const ProcessEffects& theirs = other.elf->effects;
        if (theirs.pybind11_registry == ours.pybind11_registry) continue;
        // A module that binds a class itself needs no other's.
        const std::string* shared = find_first(theirs.bound_types, [&](const std::string& type) {
            return std::ranges::binary_search(ours.types, type) &&
                   !std::ranges::binary_search(ours.bound_types, type);
        });
        if (shared == nullptr) continue;
        findings
            .warning(rule::pybind11_abi, binary.name,
                     fmt::format("it uses {}, which {} of {} binds with another pybind11: {}, not {}",
                                 demangle("_Z" + *shared), other.name, distribution,
                                 trim(theirs.pybind11_registry, "_"), trim(ours.pybind11_registry, "_")),
                     "build with the pybind11 and the compiler of that module")
            .cause = distribution;
        return;
    }
}

}  // namespace

void check_framework_abi(const CheckContext& context, Findings& findings) {
    std::vector<Supply::Library> bindings;
    for (const Supply& supply : context.expected.supplies) append(bindings, supply.pybind11_modules);
    for (const MemberFacts* binary : context.binaries()) {
        if (!binary->elf->effects.bound_types.empty()) bindings.push_back({"this wheel", *binary});
    }
    for (const MemberFacts* binary : context.binaries()) {
        if (!binary->elf->effects.types.empty()) check_pybind11(*binary, bindings, findings);
        const ProcessEffects& effects = binary->elf->effects;
        if (effects.uses_numpy && !effects.knows_numpy_2) check_numpy(context, *binary, findings);
        if (effects.uses_xla_ffi) check_jax(context, *binary, findings);
    }
}

}  // namespace relctl
