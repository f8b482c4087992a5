#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace relctl {

// The program's exit statuses. Scripts rely on these numbers.
enum class Exit : std::uint8_t {
    ok = 0,
    rule = 1,
    usage = 2,
    build = 3,
    incomplete = 4,
    host = 5,
    out_of_time = 6
};

// Where several statuses apply, the first of 6, 2, 5, 3, 4, 1 wins.
Exit more_severe(Exit first, Exit second);

// A place in a text file. Lines and columns count from 1.
struct Location {
    std::string file;
    int line = 0;
    int column = 0;
    int length = 1;
    std::string line_text;
};

struct Problem {
    Exit exit = Exit::usage;
    std::string message;
    std::string hint;
    std::optional<Location> location;
    std::vector<std::string> notes;
    std::string output;  // What another program printed.
    std::string cause;   // If several cores fail with the same one, that is shown once.
};

// A failure to operate. What is wrong with an artifact is a Finding instead.
class Error : public std::runtime_error {
public:
    explicit Error(std::vector<Problem> problems);
    explicit Error(Problem problem);
    Error(Exit exit, std::string message, std::string hint = {}, std::string output = {});

    [[nodiscard]] const std::vector<Problem>& problems() const { return problems_; }
    [[nodiscard]] Exit exit() const;

private:
    std::vector<Problem> problems_;
};

// Bytes or text that break their format. Parsers throw it; their callers know whose fault it is.
class Malformed : public std::runtime_error {
public:
    explicit Malformed(const std::string& message);
};

// Input that may be well formed, but that would cost too much to read. docs/rules.md lists the limits.
class PastLimit : public Malformed {
public:
    PastLimit(const std::string& what, const std::string& limit)
        : Malformed(what + "; relctl reads up to a limit of " + limit) {}
};

// Why a part of an artifact could not be read. Empty if it could.
struct Damage {
    std::string message;
    bool is_past_limit = false;

    static Damage of(const Malformed& error);
    [[nodiscard]] bool empty() const { return message.empty(); }
    // `usual` is the remedy for what is broken. Making a file again does not make it smaller.
    [[nodiscard]] std::string hint(const std::string& usual) const;
};

}  // namespace relctl
