#pragma once

#include <ctime>

#include "base/json.hpp"
#include "build/project_files.hpp"

namespace relctl {

// The project's files as one build sees them. Each is hashed, and each folder listed, once.
class SourceView {
public:
    explicit SourceView(fs::path root);

    // `file` is relative to the root, or absolute.
    const std::string& hash(const std::string& file);

    // The project's files that a search of `folders` could find for any of these paths. A new one
    // means that a header may now be shadowed.
    Strings candidates(const Strings& folders, const Strings& paths);

    // Whether the file has been touched since this view was made, and so perhaps while it was compiled.
    [[nodiscard]] bool was_touched(const std::string& file) const;
    void require_untouched(const FileHashes& files, const std::string& core) const;

private:
    fs::path root_;
    std::timespec start_{};
    FileHashes hashes_;
    std::map<std::string, Strings> listings_;
};

// What a step was made from, beyond its key. That is known only once it has run.
struct StepInputs {
    FileHashes files;
    Strings search_folders;
    Strings searched_for;
    Strings candidates;
    std::int64_t time = -1;  // SOURCE_DATE_EPOCH, if a source compiles the date in.
};

struct StepResult {
    StepInputs inputs;
    FileHashes outputs;  // Relative to the scratch folder.
    Strings executables;
    Json seconds = Json::object();  // What each part took.
};

// Results by content. A key is an object of labelled fields, so that a miss can be explained.
// Entries appear by rename and are verified when read, so runs can share the cache at any time.
class ResultCache {
public:
    // `owner` names the project's core, to remember what it last built.
    ResultCache(SourceView& sources, const std::string& owner, bool may_read);

    // On a hit the outputs are written under `scratch`. Otherwise `reason` says what changed.
    std::optional<StepResult> restore(const std::string& step, const Json& key, const fs::path& scratch,
                                      std::string& reason);
    void store(const std::string& step, const Json& key, const StepResult& result, const fs::path& scratch);

    // How long the step took when it last ran, or 0.
    [[nodiscard]] double last_seconds(const std::string& step) const;

private:
    [[nodiscard]] fs::path history_of(const std::string& step) const;
    std::string what_changed(const StepInputs& inputs);
    std::string explain_miss(const std::string& step, const Json& key);
    void remember(const std::string& step, const Json& key, const StepResult& result) const;

    SourceView& sources_;
    std::string owner_;
    bool may_read_;
};

}  // namespace relctl
