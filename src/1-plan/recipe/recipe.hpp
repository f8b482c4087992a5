#pragma once

#include "dependencies/torch_builds.hpp"
#include "recipe/matrix.hpp"
#include "recipe/wheel_keys.hpp"
#include "rules/expectations.hpp"

namespace relctl {

constexpr int recipe_version = 1;

struct Limits {
    std::optional<std::uint64_t> core;
    std::optional<std::uint64_t> wheel;
};

struct VerifySettings {
    Strings smoke;  // An argument list.
    std::optional<int> timeout_seconds;
};

struct TestSettings {
    Strings requirements;
    Strings command;  // An argument list, with {project} still in it.
    std::optional<int> timeout_seconds;
};

// What the recipe says of the machines that its pipeline runs on.
struct CiSettings {
    std::map<std::string, std::string> runners;  // Their labels, by the processor that they build for.
    std::optional<int> processors;
    std::optional<std::uint64_t> memory;
    std::optional<std::uint64_t> disk;
    std::optional<int> timeout_seconds;
};

// The top level of a recipe, as values. Its cores mean something only in a cell, so plan/ reads those.
struct Recipe {
    fs::path file;
    std::string digest;
    fs::path source;
    CudaTables tables = builtin_cuda_tables();
    TorchReleases torch_releases = builtin_torch_releases();
    Platform policy = parse_policy("manylinux_2_28");
    Index index = Index::pypi;
    Support support;
    Strings machines;
    std::optional<Matrix> matrix;
    Strings require{"all"};
    Limits limits;
    std::vector<Denial> denials;
    std::vector<Waiver> waivers;
    std::map<std::string, Version> ceilings;
    WheelSettings wheel;
    VerifySettings verify;
    std::optional<TestSettings> test;
    CiSettings ci;

    // Of the sdist or the pure wheel.
    [[nodiscard]] Index home_of(const std::optional<PlainFileSettings>& plain) const {
        if (plain && plain->index) return plain->index == "pypi" ? Index::pypi : Index::other;
        return wheel.pypi ? Index::pypi : index;
    }
};

const KeyTable<Recipe>& recipe_keys();

}  // namespace relctl
