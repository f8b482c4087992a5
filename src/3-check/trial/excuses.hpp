#pragma once

#include "trial/extras.hpp"
#include "trial/probe.hpp"
#include "trial/system_libraries.hpp"

namespace relctl {

// Why a failure to load is no fault of the wheel. It rests on what the process did and on what the wheel
// holds, and never on the words of a message.
struct Excuse {
    enum class Kind : std::uint8_t {
        optional,  // The part is not meant to work in this installation.
        no_gpu,
        unproven,  // An inner part needs what only its user's system has.
        untried    // So does one that every user needs, which therefore stops the release.
    };

    Kind kind = Kind::optional;
    std::string why;
};

class Excuses {
public:
    // `extras` is null where nothing may be fetched.
    Excuses(const Candidate& candidate, const Tried& tried, const SystemLibraries& libraries, Extras* extras,
            bool has_gpu)
        : candidate_(candidate), tried_(tried), libraries_(libraries), extras_(extras), has_gpu_(has_gpu) {}

    [[nodiscard]] std::optional<Excuse> of(const LoadFailure& failure) const;

    // A command, or the package that has the project's name. Where none has, any package.
    [[nodiscard]] bool is_entry_point(const LoadFailure& failure) const;

private:
    [[nodiscard]] std::optional<std::string> what_the_system_lacks(const LoadFailure& failure) const;
    [[nodiscard]] std::optional<std::string> why_optional(const LoadFailure& failure) const;
    [[nodiscard]] std::optional<std::string> why_module_is_optional(const LoadFailure& failure) const;
    [[nodiscard]] std::optional<std::string> why_part_may_be_absent(const LoadFailure& failure) const;

    const Candidate& candidate_;
    const Tried& tried_;
    const SystemLibraries& libraries_;
    Extras* extras_;
    bool has_gpu_;
};

}  // namespace relctl
