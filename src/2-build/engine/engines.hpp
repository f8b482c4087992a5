#pragma once

#include <memory>
#include <mutex>

#include "engine/engine.hpp"

namespace relctl {

// Hands out the engine that `--engine` asks for, trying each at most once.
class Engines {
public:
    explicit Engines(std::string choice) : choice_(std::move(choice)) {}

    // `remote` is the address of another machine's Docker or Podman. Throws if nothing fits.
    Engine& get(bool needs_named_image = false, const std::string& remote = {});

    [[nodiscard]] bool is_host() const { return choice_ == "host"; }

    struct Attempt {
        std::unique_ptr<Engine> engine;
        std::string problem;
        std::string remedy;
        bool announced = false;
    };
    Attempt& attempt(const std::string& name, const std::string& remote = {});

private:
    std::string choice_;
    std::mutex mutex_;
    std::map<std::string, Attempt> attempts_;
};

// Throws an Error that says why it cannot be used.
std::unique_ptr<Engine> open_bubblewrap();

// Docker or Podman, here or at the address `remote`. Throws an Error that says why it cannot be used.
std::unique_ptr<Engine> open_container_engine(const std::string& program, const std::string& remote);

// For a job that already runs in a manylinux image. Nothing is isolated but the environment.
std::unique_ptr<Engine> open_host();

}  // namespace relctl
