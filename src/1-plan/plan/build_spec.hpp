#pragma once

#include "plan/cell.hpp"
#include "recipe/core_keys.hpp"

namespace relctl {

// One build: a core in one cell.
struct BuildSpec : CoreSettings {
    std::string id;
    std::string tag;
    Cell cell;
    std::string name;  // Under `cores`. In a matrix, the tag adds the cell's label to it.
    bool required = true;

    [[nodiscard]] const std::string& machine() const { return cell.at("machine"); }
    // For a build that has a Python. An older one than this may build an abi3 wheel.
    [[nodiscard]] const std::string& python_of_wheel() const {
        return cell.contains("python") ? cell.at("python") : environment.python.value();
    }
    [[nodiscard]] std::optional<Version> cuda_version() const {
        return cuda.transform([](const Cuda& each) { return each.version; });
    }
    [[nodiscard]] bool has_trial_archs() const { return cuda && cuda->has_trial_archs; }
    [[nodiscard]] bool uses_clang() const { return compiled() != nullptr && compiled()->clang; }
    [[nodiscard]] bool cross_compiles() const { return command() != nullptr && command()->cross; }
    [[nodiscard]] std::optional<Version> oldest_torch() const {
        return own_build() != nullptr ? own_build()->torch : std::nullopt;
    }
    [[nodiscard]] bool setup_changes_image() const {
        return environment.image && own_build() != nullptr && !own_build()->setup.empty();
    }
    [[nodiscard]] bool makes_wheel() const;  // Whether its backend or its command does.
};

// What cache keys and build.json hold of it.
Json settings_of(const BuildSpec& core, Affects level = Affects::folder);

// Why the built-in builder cannot build a core that has no `image`, if that is so.
std::optional<std::string> why_builder_cannot(const BuildSpec& core);

// Its kernels, as its arch list predicts them.
GpuBinary predicted_binary(const BuildSpec& core);

// Builds with the same text here are likely to have the same kernels.
std::string kernel_family(const BuildSpec& core);

// Those with the same text here are cells of one core too, so they are likely to make the same compiler
// calls.
std::string call_family(const BuildSpec& core);

// Globs of the libraries that it may leave to the system or to other wheels.
Strings outside_libraries(const BuildSpec& core);

}  // namespace relctl
