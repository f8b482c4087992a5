#include <fmt/format.h>

#include "base/lists.hpp"
#include "gpu/catalog.hpp"
#include "rules/checks.hpp"

namespace relctl {

namespace rule {

const Rule wheel_variant({
    .name = "wheel-variant",
    .topic = Topic::gpu_code,
    .finds = "A wheel variant whose `variant.json` is missing or malformed, or whose properties admit a GPU "
             "or a driver that its code does not run on. Variants of one version that contradict each other, "
             "or that no installer can tell apart. Any variant, for PyPI.",
    .why = "An installer picks a variant by its properties alone.",
    .remedy = "Have `wheel.split: variant` read the properties from the binaries.",
});

}  // namespace rule

namespace {

void hold_against_code(const CheckContext& context, std::map<std::string, Strings> features,
                       Findings& findings) {
    const CudaTables& tables = context.expected.tables;
    const GpuReach reach(general_code(context.artifact.binaries(), context.expected), tables);
    const Strings bounds = features["cuda_version_lower_bound"];
    const Version bound =
        bounds.empty() ? Version() : std::ranges::min(map_each(bounds, [](const std::string& text) {
            return Version::parse(text).value_or(Version());
        }));
    if (features["sm_arch"].empty())
        findings.error(rule::wheel_variant, "",
                       "it has kernels and no `sm_arch`, so installers would pick it whatever the GPU",
                       "state the GPUs that it has code for");
    for (const std::string& value : features["sm_arch"]) {
        if (!reach.knows(value))
            findings.unproven.push_back({"its sm_arch " + value, "relctl knows no GPU that it matches"});
        const Gpu* gpu = reach.gpu_let_down(value, bound);
        if (gpu == nullptr) continue;
        const std::optional<int> driver = reach.driver_for(*gpu);
        findings.error(
            rule::wheel_variant, "",
            fmt::format("its sm_arch {} makes installers pick it for {}, where it {}", value, gpu_title(*gpu),
                        driver ? fmt::format("needs driver {}, and its properties admit older ones", *driver)
                               : "has kernels with no code"),
            driver ? "raise `cuda_version_lower_bound`" : "drop that value, or compile for that GPU");
    }
}

}  // namespace

std::vector<std::vector<CodeGroup>> general_code(const std::vector<const MemberFacts*>& members,
                                                 const Expectations& expected) {
    std::vector<std::vector<CodeGroup>> binaries;
    for (const MemberFacts* member : members) {
        if (!member->has_kernels()) continue;
        const CoreExpectation* core = expected.core_of(member->name);
        std::vector<CodeGroup> groups =
            core != nullptr ? core->without_special(member->elf->gpu.groups) : member->elf->gpu.groups;
        if (!groups.empty()) binaries.push_back(std::move(groups));
    }
    return binaries;
}

void check_wheel_variant(const CheckContext& context, Findings& findings) {
    const ArtifactFacts& wheel = context.artifact;
    const std::string label = wheel.wheel_name ? wheel.wheel_name->variant : "";
    const std::optional<std::string> text = wheel.dist_info_text(variant_file);
    const bool has_markers = std::ranges::any_of(
        wheel.metadata().value_or(Headers("")).all("Requires-Dist"),
        [](const std::string& line) { return split_once(line, ";").second.contains("variant_"); });
    if (has_markers) {
        findings.add(
            error_if(label.empty()), rule::wheel_variant, "",
            "its requirements have markers for variants, which pip cannot read and uv 0.13 passes over",
            "have each wheel list its own requirements, with no such marker");
    }
    if (label.empty()) {
        if (text)
            findings.warning(rule::wheel_variant, "",
                             "it has a variant.json and no label in its name, so it is installed anywhere",
                             "restore the variant's label at the end of the file's name");
        return;
    }
    if (context.for_pypi())
        findings.error(rule::wheel_variant, "", "PyPI does not take wheel variants",
                       "for another index, " + context.expected.how_to_set("index: other", "--index other"));
    VariantProperties properties;
    try {
        if (!text) throw Malformed("it is missing");
        properties = parse_variant_metadata(*text, label);
    } catch (const Malformed& error) {
        findings.error(rule::wheel_variant, variant_file, error.what(),
                       "build the wheel again; its name alone does not make a variant");
        return;
    }
    for (const auto& [space, features] : properties) {
        if (space != "nvidia")
            findings.unproven.push_back(
                {"its properties in the namespace " + space, "relctl knows only NVIDIA's"});
    }
    const Json providers = parse_json_object(*text).value("providers", Json::object());
    for (const auto& [space, provider] : providers.items()) {
        if (provider.size() != provider.count("requires") + provider.count("plugin-api"))
            findings.unproven.push_back({"that installers can read its provider for " + space,
                                         "the draft's other keys differ between them"});
    }
    if (std::ranges::any_of(wheel.members, &MemberFacts::has_cuda_kernels))
        hold_against_code(context, properties["nvidia"], findings);
}

}  // namespace relctl
