#pragma once

#include "engine/engine.hpp"
#include "toolchain/resolver.hpp"

namespace relctl {

// An sdist whose own build failed.
class FailedBuild : public Error {
public:
    using Error::Error;
};

// Runs the code of sdists, as pip would for a user: in a builder, with the network and the user's index
// configuration, and with no way to relctl's store of packages.
class SdistBuilder {
public:
    SdistBuilder(Engine& engine, Resolver resolver) : engine_(engine), resolver_(std::move(resolver)) {}

    // As Resolver::resolve_with_sdists(), but it builds what it must. Also throws FailedBuild.
    [[nodiscard]] Strings resolve(const Strings& requirements) const;

    // The wheel of that pin, in a cached folder of its own. Throws FailedBuild.
    [[nodiscard]] fs::path wheel_of(const std::string& pin) const;

private:
    [[nodiscard]] Outcome run_inside(Command command, const WorkFolder& work) const;

    Engine& engine_;
    Resolver resolver_;
};

}  // namespace relctl
