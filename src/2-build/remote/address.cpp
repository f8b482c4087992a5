#include "remote/address.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/quantity.hpp"

namespace relctl {
namespace {

constexpr unsigned most_jobs_on_server = 1024;

void set_host(ServerAddress& address, const std::string& place) {
    const auto [authority, instance] = split_once(place, "/");
    if (authority.contains('@')) throw Malformed("it has a login; put the token in RELCTL_REMOTE_TOKEN");
    const std::size_t colon = authority.ends_with(']') ? std::string::npos : authority.rfind(':');
    const std::string host = authority.substr(0, colon);
    const std::string port =
        colon != std::string::npos ? authority.substr(colon + 1) : (address.uses_tls ? "443" : "80");
    const std::uint64_t number = parse_unsigned(port).value_or(0);
    if (!is_word(host, matches_glob("\\[*]", host) ? "[]:." : "._-") || number < 1 || number > UINT16_MAX)
        throw Malformed("it has no host and port, such as builds.example.org:443");
    address.target = fmt::format("dns:///{}:{}", host, number);
    address.is_local = host == "localhost" || host == "[::1]" ||
                       (host.starts_with("127.") && consists_of(host, "0123456789."));
    address.instance = instance;
}

void set_option(ServerAddress& address, const std::string& name, const std::string& value) {
    if (name == "instance") {
        address.instance = value;
    } else if (name == "jobs") {
        const std::uint64_t jobs = parse_unsigned(value).value_or(0);
        if (jobs < 1 || jobs > most_jobs_on_server)
            throw Malformed(fmt::format("`jobs` must be from 1 to {}", most_jobs_on_server));
        address.jobs = static_cast<unsigned>(jobs);
    } else if (name == "memory") {
        address.memory = parse_size(value);
    } else if (name == "wait") {
        address.wait_seconds = parse_duration(value);
    } else if (name.starts_with("platform.")) {
        address.platform[split_once(name, ".").second] = value;
    } else {
        throw Malformed(fmt::format("it has no setting `{}`; {}", name,
                                    suggest(name, {"instance", "jobs", "memory", "wait", "platform.NAME"})));
    }
}

}  // namespace

ServerAddress ServerAddress::parse(const std::string& text) {
    if (!is_utf8(text) || has_control_character(text)) throw Malformed("it has a character that is not text");
    const auto [place, options] = split_once(text, "?");
    ServerAddress address{.name = place, .uses_tls = place.starts_with("grpcs://")};
    if (matches_glob("unix:?*", place)) {
        address.target = place;
        address.is_local = true;
    } else if (address.uses_tls || place.starts_with("grpc://")) {
        set_host(address, split_once(place, "://").second);
    } else {
        throw Malformed("it must start with grpc://, grpcs:// or unix:");
    }
    for (const std::string& option : split(options, "&")) {
        const auto [name, value] = split_once(option, "=");
        set_option(address, name, value);
    }
    return address;
}

}  // namespace relctl
