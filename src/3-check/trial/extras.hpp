#pragma once

#include "artifact/facts.hpp"
#include "engine/engine.hpp"
#include "rules/finding.hpp"
#include "toolchain/resolver.hpp"

namespace relctl {

// A wheel's extras. They are resolved, and never imported.
class Extras {
public:
    Extras(const ArtifactFacts& wheel, Resolver resolver, Engine& engine);

    // Finds those that `pip install 'demo[extra]'` could not install.
    void check(Findings& findings) const;

    // Whether one of them has that top-level module. Where no name says so, they are unpacked to see.
    [[nodiscard]] bool bring(const std::string& module);

private:
    void check_own_names(Findings& findings) const;
    [[nodiscard]] Strings requirement_of(const Strings& extras) const;
    [[nodiscard]] bool unpacks_to(const std::string& module);

    const ArtifactFacts& wheel_;
    Resolver resolver_;
    Engine& engine_;
    Strings names_ = wheel_.metadata().value().all("Provides-Extra");
    Strings not_unpacked_ = names_;
    Strings unpacked_modules_;
};

}  // namespace relctl
