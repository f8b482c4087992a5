#pragma once

#include "engine/engine.hpp"
#include "rules/judge.hpp"

namespace relctl {

// Where a wheel is tried.
struct Place {
    Engine* engine = nullptr;
    Image image;
    fs::path program;    // Its Python, as this machine sees it.
    std::string python;  // "3.12"
    std::string title;   // "glibc 2.28"
    // For a wheel of another processor, whose Python then runs in place of the image's.
    std::optional<Mount> foreign;
};

inline Version usual_glibc() { return {{2, 28}}; }

// One of relctl's small systems.
Place system_place(Engine& engine, const std::string& python, const std::string& machine,
                   const Version& glibc);

// This machine, with that Python program.
Place host_place(Engine& host, const std::string& program);

// This machine's own Python of that version, or else relctl's. With `may_differ`, any of its own will do.
std::string python_on_host(const std::string& python, bool may_differ);

// The oldest glibc that the wheel's tags allow.
Version glibc_level_of(const Verdict& wheel);

}  // namespace relctl
