#include "compile/backend_call.hpp"

#include "base/embedded.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"

namespace relctl {

void BackendCall::prepare(const Strings& installed) const {
    write_file(scratch / "request.json", to_text({{"backend", project.backend},
                                                  {"backend_path", project.backend_path},
                                                  {"kind", kind},
                                                  {"only_asks", only_asks},
                                                  {"wants_metadata", wants_metadata},
                                                  {"from_sdist", is_from_sdist},
                                                  {"config_settings", config_settings},
                                                  {"installed", installed}}));
    write_embedded("python/call_backend.py", scratch);
    fs::remove(scratch / "requires.json");
    fs::create_directories(scratch / "out");
}

Outcome BackendCall::run(const std::function<Outcome(const Strings& more)>& attempt) const {
    // The sdist and the wheel may each ask for more, and one backend may hand over to another.
    constexpr int most_attempts = 5;
    const fs::path wanted = scratch / "requires.json";
    Outcome outcome = attempt({});
    for (int attempts = 1; attempts < most_attempts && outcome.ok() && fs::exists(wanted); ++attempts)
        outcome = attempt(parse_json_object(read_text(wanted)).value("requires", Strings()));
    return outcome;
}

std::vector<fs::path> BackendCall::made(const std::string& of_kind) const {
    return map_each(expand_glob(scratch, of_kind == "wheel" ? "out/*.whl" : "out/*.tar.gz"),
                    [this](const std::string& file) { return scratch / file; });
}

Strings backend_command(const std::string& python, const std::string& scratch) {
    return {python, scratch + "/call_backend.py", scratch + "/request.json"};
}

}  // namespace relctl
