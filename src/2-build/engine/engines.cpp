#include "engine/engines.hpp"

#include <fmt/format.h>

#include "base/progress.hpp"

namespace relctl {

Engines::Attempt& Engines::attempt(const std::string& name, const std::string& remote) {
    const auto [place, is_new] = attempts_.try_emplace(name + " " + remote);
    Attempt& result = place->second;
    try {
        if (is_new) {
            result.engine = name == "host"    ? open_host()
                            : name == "bwrap" ? open_bubblewrap()
                                              : open_container_engine(name, remote);
        }
    } catch (const Error& error) {
        result.problem = error.what();
        result.remedy = error.problems()[0].hint;
    }
    return result;
}

Engine& Engines::get(bool needs_named_image, const std::string& remote) {
    const std::scoped_lock lock(mutex_);
    Strings names = choice_ == "auto" ? Strings{"docker", "podman", "bwrap"} : Strings{choice_};
    if (choice_ != "host" && (needs_named_image || !remote.empty())) std::erase(names, "bwrap");
    if (names.empty()) {
        throw Error(Exit::host, "bubblewrap cannot run a core that has an `image` or a `docker_host`",
                    "use --engine docker or podman, or remove that key");
    }
    Problem problem{
        .exit = Exit::host,
        .message = choice_ == "auto" ? "no container engine can be used" : choice_ + " cannot be used"};
    for (const std::string& name : names) {
        Attempt& tried = attempt(name, remote);
        if (tried.engine) {
            if (!std::exchange(tried.announced, true)) {
                say(fmt::format("engine: {}{}", tried.engine->name(),
                                choice_ == "auto" ? " (chosen by auto)" : ""));
            }
            return *tried.engine;
        }
        problem.notes.push_back(tried.problem);
        if (problem.hint.empty() || names.size() == 3) problem.hint = tried.remedy;
    }
    throw Error(problem);
}

}  // namespace relctl
