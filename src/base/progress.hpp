#pragma once

#include <chrono>
#include <string>

namespace relctl {

// Progress goes to standard error, from any thread.

// A line that stays.
void say(const std::string& line);

// On a terminal it replaces the last status; in CI or a log it is a plain line.
void show_status(const std::string& line);
void clear_status();

class Stopwatch {
public:
    [[nodiscard]] double seconds() const {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    }

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace relctl
