#pragma once

#include "cache/work_folder.hpp"
#include "toolchain/resolver.hpp"
#include "trial/emulator.hpp"
#include "trial/place.hpp"

namespace relctl {

// A virtual environment that holds one wheel and what is installed beside it. It is removed with this object.
class Installation {
public:
    Installation(Place place, Resolver resolver);

    // Nothing that then runs can change the store that they came from.
    void install(const Strings& pins);
    void install(const Strings& pins, const Resolver& from);
    // Returns the installer's complaint if it refuses the wheel.
    std::optional<std::string> install_wheel(const fs::path& wheel);
    // Puts the packages of the place's own Python after those that are installed.
    void borrow_packages();
    // Libraries that stand for those of the user's system. Each of `inner` is a folder in `folder` that has
    // some.
    void add_libraries(const fs::path& folder, const Strings& inner);
    // Only for the place's own engine. Beside a GPU there is the driver itself.
    void add_driver_stubs();
    // For all that is run in it.
    void set_variable(const std::string& name, const std::string& value) { variables_[name] = value; }

    struct Run {
        Strings arguments;
        int timeout_seconds = 0;
        const Processor* processor = nullptr;  // If set, `python` is run under qemu.
        Engine* engine = nullptr;              // If not the place's.
        std::vector<Mount> mounts;
        Strings passed;
        Environment variables;
    };
    // In an empty folder, with no network, and with the environment first on PATH.
    Outcome run(const Run& request);

    // Gives jobs a file, and says where they see it.
    void provide(const std::string& name, std::string_view text) const;
    [[nodiscard]] std::string provided(const std::string& name, const Engine& engine) const;

    [[nodiscard]] const Place& place() const { return place_; }
    [[nodiscard]] const fs::path& site_packages() const { return site_packages_; }
    [[nodiscard]] const Resolver& resolver() const { return resolver_; }
    [[nodiscard]] const fs::path& scratch() const { return work_.path(); }

private:
    void protect_store(Job& job, bool is_isolated);
    void point_at_python(const Engine& engine, const std::string& prefix) const;
    void emulate(Job& job, const Engine& engine, const Processor& processor, const std::string& prefix) const;
    [[nodiscard]] Mount tools() const { return {.host = work_.path() / "tools", .guest = "/trial"}; }

    Place place_;
    Resolver resolver_;
    WorkFolder work_{"trial"};
    fs::path prefix_ = work_.path() / "environment";
    fs::path site_packages_;
    Strings linked_;  // Large files of the environment that are still hard links into the store.
    std::vector<std::pair<fs::path, Strings>> libraries_;
    std::optional<fs::path> stubs_;
    Environment variables_;
};

}  // namespace relctl
