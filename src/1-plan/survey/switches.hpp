#pragma once

#include "survey/project.hpp"

namespace relctl {

// A setting of a project's build, such as one that turns its CUDA code on. These are known by the words in
// their names.
struct BuildSwitch {
    enum class Kind : std::uint8_t { variable, cmake, meson };

    Kind kind = Kind::variable;
    std::string name;
    std::string value;  // That a release needs.
    std::string file;   // That reads it.

    // An entry of a backend core's `env` or `config_settings`.
    struct Setting {
        std::string key, name, value;
    };
    [[nodiscard]] Setting setting_for(const SurveyedProject& project) const;
};

// Those that are off unless a recipe sets them.
std::vector<BuildSwitch> cuda_switches_that_are_off(const SurveyedProject& project);

// CMake's options that compile for the builder's own processor, unless they are turned off.
std::vector<BuildSwitch> native_switches(const SurveyedProject& project);

// The variables that Python code reads by a literal name.
Strings variables_read_in(const std::string& code);

// Whether its setup.py compiles kernels only where torch finds a GPU.
bool needs_pretended_gpu(const SurveyedProject& project);

}  // namespace relctl
