// A target's id is a processor and the modes that its code needs, as in gfx90a:sramecc+:xnack-.

#include "base/lists.hpp"
#include "gpu/vendor.hpp"

namespace relctl {
namespace {

std::string processor_in(const std::string& id) { return split_once(id, ":").first; }
Strings features_in(const std::string& id) { return split(split_once(id, ":").second, ":"); }

std::string opposite_of(std::string feature) {
    feature.back() = feature.ends_with('+') ? '-' : '+';
    return feature;
}

class AmdRules : public VendorRules {
public:
    [[nodiscard]] std::string name() const override { return "AMD"; }
    [[nodiscard]] std::string toolkit() const override { return "ROCm"; }
    [[nodiscard]] const std::vector<Gpu>& gpus(const CudaTables& tables) const override {
        return tables.amd_gpus;
    }

    [[nodiscard]] std::optional<Gpu> gpu_named(std::string_view text,
                                               const CudaTables& tables) const override {
        const std::string id(text);
        const std::string processor = processor_in(id);
        if (!is_amd_processor(processor)) return std::nullopt;
        const auto row = std::ranges::find(tables.amd_gpus, processor, &Gpu::processor);
        Gpu gpu = row != tables.amd_gpus.end() ? *row : Gpu();
        gpu.processor = id;
        for (const std::string& feature : features_in(id)) {
            if (!matches_any({"xnack[+-]", "sramecc[+-]"}, feature)) return std::nullopt;
            std::erase(gpu.features, opposite_of(feature));
            gpu.features.push_back(feature);
        }
        return gpu;
    }

    [[nodiscard]] bool knows(const Code& code, const CudaTables& tables) const override {
        const std::string processor = processor_in(code.target.id);
        return is_amd_processor(processor) || tables.amd_generics.contains(processor);
    }

    [[nodiscard]] bool runs_on(const Target& target, const Gpu& gpu,
                               const CudaTables& tables) const override {
        const std::string processor = processor_in(target.id);
        const auto generic = tables.amd_generics.find(processor);
        const bool serves = generic != tables.amd_generics.end()
                                ? matches_any(generic->second, processor_in(gpu.processor))
                                : processor == processor_in(gpu.processor);
        return serves && std::ranges::none_of(features_in(target.id), [&](const std::string& feature) {
                   return std::ranges::contains(gpu.features, opposite_of(feature));
               });
    }

    [[nodiscard]] bool prefers(const Target& target, const Target& other) const override {
        const auto rank = [](const Target& each) {
            return std::pair(is_amd_processor(processor_in(each.id)), !each.is_compiled_at_load());
        };
        return rank(target) > rank(other);
    }

    // No code object states a driver. The runtime is a library, which the wheel needs by name.
    [[nodiscard]] DriverNeed driver_floor(const Code& /*code*/, const Version& /*compiler*/,
                                          const CudaTables& /*tables*/) const override {
        return {};
    }

    [[nodiscard]] std::optional<std::string> flag_for(const Gpu& gpu, const Version& /*compiler*/,
                                                      const CudaTables& /*tables*/) const override {
        return "--offload-arch=" + processor_in(gpu.processor);
    }

    [[nodiscard]] std::string hint_for(const Gpu& gpu, const Version& compiler,
                                       const CudaTables& tables) const override {
        return "add " + processor_in(gpu.processor) + " to the targets (" +
               flag_for(gpu, compiler, tables).value_or("") + ")";
    }
};

}  // namespace

const VendorRules& amd_rules() {
    static const AmdRules rules;
    return rules;
}

}  // namespace relctl
