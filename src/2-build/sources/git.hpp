#pragma once

#include "base/process.hpp"

namespace relctl {

// Runs git in one folder. A failure is an Error, and never an empty answer.
class Git {
public:
    // In the user's checkout, with their configuration. Nothing there is written.
    static Git in_checkout(fs::path folder, const Strings& flags = {});

    // In a private copy, as a build will see it: with no configuration but the copy's own.
    static Git in_copy(fs::path folder);

    // Standard output, without its last newline.
    [[nodiscard]] std::string text(const Strings& arguments) const;

    // For a command with -z.
    [[nodiscard]] Strings records(const Strings& arguments) const;

    // For a question to which status 1 means "no".
    [[nodiscard]] std::optional<std::string> text_if_any(const Strings& arguments) const;

    void feed(const Strings& arguments, const fs::path& input) const;

    // The top of the work tree, or nothing if the folder is in no repository.
    [[nodiscard]] std::optional<fs::path> top() const;

private:
    explicit Git(Command base) : base_(std::move(base)) {}

    [[nodiscard]] Outcome attempt(const Strings& arguments, const fs::path& input = {}) const;
    [[nodiscard]] std::string answer_of(const Strings& arguments, const Outcome& outcome) const;

    Command base_;
};

// The top of the repository that tracks `folder`, if any.
std::optional<fs::path> find_repository(const fs::path& folder);

struct Revision {
    std::string commit;       // Both are empty before the first commit.
    std::string description;  // What `git describe` says, which is what versions are made from.
};

Revision revision_of(const fs::path& repository);

}  // namespace relctl
