#pragma once

#include <map>

#include "base/text.hpp"

namespace relctl {

// grpc://HOST:PORT/INSTANCE, grpcs://HOST:PORT/INSTANCE or unix:PATH, and then ?NAME=VALUE&...
struct ServerAddress {
    std::string name;    // For messages: all but the settings, which may be private.
    std::string target;  // For gRPC.
    bool uses_tls = false;
    bool is_local = false;  // A socket or a loopback address.
    std::string instance;
    unsigned jobs = 16;
    std::optional<std::uint64_t> memory;
    int wait_seconds = 600;  // For an answer, or for a worker.
    std::map<std::string, std::string> platform;

    static ServerAddress parse(const std::string& text);  // Throws Malformed.
};

}  // namespace relctl
