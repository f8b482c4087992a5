#include "cores/requirements.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"
#include "packaging/names.hpp"

namespace relctl {
namespace {

// "2.11.0+cu128" as 2.11.0.
std::optional<Version> release_of(const BuildOutput& built, const std::string& name) {
    const auto found = built.python_packages.find(escaped_name(name));
    if (found == built.python_packages.end()) return std::nullopt;
    const std::string& text = found->second;
    return Version::parse(trim(text.substr(0, text.find_first_not_of("0123456789.")), "."));
}

}  // namespace

std::vector<DerivedRequirement> derive_requirements(const BuildSpec& core, const ArtifactFacts& facts,
                                                    const BuildOutput& built, const Toolchain& tools) {
    if (!core.placement.derives_requirements) return {};
    const int cuda_major = core.cuda_version().value_or(Version{}).part(0);
    // A build takes the headers of a wheel, if it has one, before the image's.
    const std::optional<Version> cudnn =
        release_of(built, fmt::format("nvidia-cudnn-cu{}", cuda_major)).or_else([&] { return tools.cudnn; });
    std::vector<DerivedRequirement> all = nvidia_requirements(
        facts, cuda_major, cudnn.transform([](const Version& each) { return each.first(3); }));
    if (const auto numpy = numpy_requirement(facts, release_of(built, "numpy"))) all.push_back(*numpy);
    append(all, jax_requirements(facts, release_of(built, "jaxlib")));
    if (!uses_torch(facts)) return all;
    const std::optional<Version> torch = release_of(built, "torch");
    if (!torch) {
        throw Error(
            Exit::usage, core.id + ": it was built against a torch that relctl did not install",
            "name its release under `torch` in `matrix`, or set `derive_requires: false` and `requires`");
    }
    // torch pins each of NVIDIA's wheels to the version that came with it.
    for (const DerivedRequirement& each : all) {
        const std::optional<Version> pinned = is_abi_pin(each) ? std::nullopt : release_of(built, each.name);
        if (!pinned || VersionRange::parse(each.specifier).holds_for(*pinned) != false) continue;
        throw Error(Exit::usage,
                    fmt::format("{}: {}, so it needs {}, but torch {} comes with {}", core.id, each.reason,
                                each.text(), torch->text(), pinned->text()),
                    "build with the CUDA release that this torch was built with");
    }
    DerivedRequirement& pin = all.emplace_back(torch_requirement(facts, *torch));
    if (const std::string& exact = built.python_packages.at("torch"); exact.contains(".dev")) {
        pin.specifier = "==" + split_once(exact, "+").first;
        pin.reason = "a nightly of torch may differ from the next";
    }
    return all;
}

}  // namespace relctl
