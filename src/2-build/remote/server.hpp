#pragma once

#include <functional>
#include <memory>

#include "remote/address.hpp"

namespace relctl {

struct BlobDigest {
    std::string hash;
    std::uint64_t size = 0;
};

// Content that is read only if the server lacks it.
struct Blob {
    BlobDigest digest;
    std::function<std::string()> read;

    static Blob of(std::string content);
};

// The file system that a worker gets.
struct InputFolder {
    struct File {
        Blob blob;
        bool is_executable = false;
    };

    std::map<std::string, File> files;
    std::map<std::string, InputFolder> folders;
    std::map<std::string, std::string> links;  // Their targets are relative.
};

struct RemoteAction {
    Strings arguments;
    InputFolder root;
    Strings outputs;  // From the root.
};

using RemoteFiles = std::map<std::string, BlobDigest>;

struct RemoteResult {
    int status = 0;
    bool was_cached = false;
    std::string errors;  // Of a command that failed.
    RemoteFiles outputs;
};

// The server could not do what was asked.
class ServerError : public std::runtime_error {
public:
    enum class Kind : std::uint8_t { once, unreachable, refused };

    explicit ServerError(const std::string& message, Kind how = Kind::once)
        : std::runtime_error(message), kind(how) {}

    Kind kind;
};

// A server of the Remote Execution API. Any thread may use it, and each method may throw a ServerError.
class Server {
public:
    virtual ~Server() = default;

    // False for one that is only a cache.
    virtual bool can_execute() = 0;
    virtual RemoteResult execute(const RemoteAction& action, bool may_use_cache) = 0;
    virtual std::string download(const BlobDigest& digest) = 0;  // What it returns has that digest.

    // The action cache, used as a list of files for each name. `added` are those that the server may lack.
    virtual RemoteFiles look_up(const std::string& name) = 0;
    virtual void list(const std::string& name, const RemoteFiles& files, const std::vector<Blob>& added) = 0;
};

struct ServerLogin {
    std::string token;
    std::string authorities;  // Certificates in PEM, in place of the system's.
};

// It connects when it is first used.
std::unique_ptr<Server> open_server(const ServerAddress& address, const ServerLogin& login);

}  // namespace relctl
