#pragma once

#include "base/json.hpp"
#include "base/process.hpp"
#include "packaging/pyproject.hpp"

namespace relctl {

// One call of the project's PEP 517 backend, through python/call_backend.py, in a job of the caller's.
struct BackendCall {
    const Pyproject& project;
    fs::path scratch;
    std::string kind = "wheel";  // Or "sdist".
    Json config_settings;
    bool is_from_sdist = false;
    bool only_asks = false;       // For its requirements, and builds nothing.
    bool wants_metadata = false;  // It is asked for that too, and leaves it in the folder `metadata`.

    // Writes the script and its request into the scratch folder. `installed` is what the job has.
    void prepare(const Strings& installed) const;

    // A backend may ask for more packages in place of building. The attempt is then made again, with those.
    Outcome run(const std::function<Outcome(const Strings& more)>& attempt) const;

    // The files of a kind that it left.
    [[nodiscard]] std::vector<fs::path> made(const std::string& of_kind) const;
};

// What runs the script in a job that has the scratch folder at this path.
Strings backend_command(const std::string& python, const std::string& scratch);

}  // namespace relctl
