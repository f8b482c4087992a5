#pragma once

#include "stages/store.hpp"

namespace relctl {

// A result with its key, in the form in which it leaves the machine.
struct StageRecord {
    std::string key;
    StageResult result;

    static StageRecord parse(std::string_view bytes);  // Throws Malformed.
    [[nodiscard]] std::string bytes() const;
};

}  // namespace relctl
