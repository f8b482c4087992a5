#include "toolchain/pip_settings.hpp"

#include "base/host.hpp"

namespace relctl {
namespace {

// By pip's own order: the environment, then the command's section, then the global one.
Environment settings_in(const std::string& listing) {
    Environment settings;
    for (const char* section : {":env:.", "install.", "global."}) {
        for (const std::string& line : split_lines(listing)) {
            if (!line.starts_with(section)) continue;
            const auto [name, value] = split_once(split_once(line, section).second, "=");
            const std::string text(trim(replace_all(trim(value, "'\""), "\\n", " ")));
            if (!text.empty()) settings.emplace(name, text);
        }
    }
    return settings;
}

// pip passes over a folder that is not there, and uv stops.
std::string usable_links(const std::string& list) {
    Strings links;
    for (const std::string& link : split(list)) {
        if (link.contains("://")) links.push_back(link);
        if (!link.contains("://") && fs::exists(link)) links.push_back(fs::absolute(link).string());
    }
    return join(links, ",");
}

}  // namespace

UvSettings translate_pip_settings(const std::string& listing) {
    Environment pip = settings_in(listing);
    const auto is_on = [&](const char* name) {
        return std::ranges::contains(Strings{"1", "true", "yes", "on"}, lower(pip[name]));
    };
    UvSettings uv{.variables = {
                      {"UV_INDEX_URL", environment_variable("UV_DEFAULT_INDEX") ? "" : pip["index-url"]},
                      {"UV_EXTRA_INDEX_URL", pip["extra-index-url"]},
                      // pip takes the best version that any index has.
                      {"UV_INDEX_STRATEGY", pip["extra-index-url"].empty() ? "" : "unsafe-best-match"},
                      {"UV_FIND_LINKS", usable_links(pip["find-links"])},
                      {"UV_CONSTRAINT", replace_all(usable_links(pip["constraint"]), ",", " ")},
                      {"UV_INSECURE_HOST", pip["trusted-host"]},
                      {"UV_HTTP_TIMEOUT",
                       split_once(pip[pip.contains("timeout") ? "timeout" : "default-timeout"], ".").first},
                      {"UV_PRERELEASE", is_on("pre") ? "allow" : ""},
                      {"UV_KEYRING_PROVIDER", pip["keyring-provider"] == "subprocess" ? "subprocess" : ""},
                      {"SSL_CERT_FILE", pip["cert"]},
                      {"SSL_CLIENT_CERT", pip["client-cert"]},
                      {"ALL_PROXY", pip["proxy"]},
                  }};
    std::erase_if(uv.variables, [](const auto& variable) {
        return variable.second.empty() || environment_variable(variable.first);
    });
    if (is_on("no-index")) uv.flags.emplace_back("--no-index");
    return uv;
}

}  // namespace relctl
