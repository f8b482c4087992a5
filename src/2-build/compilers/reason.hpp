#pragma once

#include <cstdint>
#include <string>

namespace relctl {

// Why a call ran whole, or why the result of a stage was not stored.
struct Reason {
    enum class Kind : std::uint8_t {
        links,
        other_job,
        unknown_flag,
        native_flag,
        variable,
        unknown_program,
        unknown_listing,
        untraced,
        stage_failed,
        input_changed,
        side_file,
        clock,
        secret,
        store_failed
    };

    Kind kind = Kind::other_job;
    std::string subject;  // The flag, variable or file, if there is one.

    [[nodiscard]] std::string name() const;  // For JSON.
    [[nodiscard]] std::string text() const;
};

}  // namespace relctl
