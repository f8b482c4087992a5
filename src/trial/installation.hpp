#pragma once

#include "cache/work_folder.hpp"
#include "engine/engine.hpp"
#include "toolchain/resolver.hpp"
#include "trial/emulator.hpp"

namespace relctl {

// Where a wheel is tried.
struct Place {
    Engine* engine = nullptr;
    Image image;
    fs::path program;   // Its Python, as this machine sees it.
    std::string title;  // "glibc 2.28"
    std::optional<Mount>
        foreign;  // For a wheel of another processor, whose Python then runs in place of the image's.
};

// A virtual environment that holds one wheel and what is installed beside it. It is removed with this object.
class Installation {
public:
    Installation(Place place, Resolver resolver);

    void install(const Strings& pins);
    // Returns the installer's complaint if it refuses the wheel.
    std::optional<std::string> install_wheel(const fs::path& wheel);
    // Puts the packages of the place's own Python after those that are installed.
    void borrow_packages();
    void add_driver_stubs();

    struct Run {
        Strings arguments;
        int timeout_seconds = 0;
        const Processor* processor = nullptr;  // If set, `python` is run under qemu.
        Engine* engine = nullptr;              // If not the place's.
        std::vector<Mount> mounts;
        Strings passed;
        std::function<void(const std::string&)> on_line;
    };
    // In an empty folder, with no network, and with the environment first on PATH.
    Outcome run(const Run& request);

    // Gives a job a file, and returns where it sees that.
    std::string provide(const std::string& name, std::string_view text);

    [[nodiscard]] const Place& place() const { return place_; }
    [[nodiscard]] const fs::path& site_packages() const { return site_packages_; }
    [[nodiscard]] const std::string& python() const { return resolver_.python; }
    [[nodiscard]] bool has_driver_stubs() const { return stubs_.has_value(); }

private:
    void point_at_python(const Engine& engine, const std::string& prefix) const;
    void emulate(Job& job, const Engine& engine, const Processor& processor, const std::string& prefix) const;
    [[nodiscard]] Mount tools() const { return {.host = work_.path() / "tools", .guest = "/relctl"}; }

    Place place_;
    Resolver resolver_;
    WorkFolder work_{"trial"};
    fs::path prefix_ = work_.path() / "environment";
    fs::path site_packages_;
    std::optional<fs::path> stubs_;
};

}  // namespace relctl
