#include "commands/parser.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "base/lists.hpp"

namespace relctl {
namespace {

Strings formats(bool for_findings) {
    return for_findings ? Strings{"text", "json", "github", "html"} : Strings{"text", "json"};
}

void add_flag(CLI::App& command, const Flag& flag) {
    CLI::Option* option = std::visit(
        [&]<typename Value>(Value* target) {
            if constexpr (std::is_same_v<Value, bool>) {
                return command.add_flag(flag.names, *target, flag.help);
            } else {
                return command.add_option(flag.names, *target, flag.help)->type_name(flag.value_name);
            }
        },
        flag.target);
    // Otherwise a list would swallow a path that follows it.
    if (std::holds_alternative<Strings*>(flag.target) && flag.names.starts_with('-'))
        option->allow_extra_args(false);
    if (!flag.choices.empty()) option->check(CLI::IsMember(flag.choices));
    if (flag.range) option->check(CLI::Range(flag.range->first, flag.range->second));
    if (flag.is_required) option->required();
    if (flag.shows_default) option->capture_default_str();
    if (!flag.needs.empty()) option->needs(command.get_option(flag.needs));
    if (!flag.variable.empty()) option->envname(flag.variable);
}

void add_command(CLI::App& app, const Subcommand& command, std::string& format) {
    CLI::App& added = *app.add_subcommand(command.name, command.summary);
    added.footer("Example: relctl " + command.name + " " + command.example);
    for (const Flag& flag : flags_of(command, &format)) add_flag(added, flag);
}

// An unset variable in a CI script must not switch a gate off.
void refuse_empty_values(const CLI::App& command) {
    for (const CLI::Option* option : command.get_options()) {
        if (std::ranges::any_of(option->results(),
                                [](const std::string& value) { return trim(value, ", \t").empty(); })) {
            throw Error(Exit::usage, option->get_name() + " was given an empty value",
                        "give it one, or leave the flag out");
        }
    }
}

}  // namespace

std::vector<Flag> flags_of(const Subcommand& command, std::string* format) {
    return joined({Flag{.names = "--format",
                        .target = format,
                        .help = "Results go to standard output, progress to standard error",
                        .choices = formats(command.reports_findings)}},
                  command.flags);
}

Invocation parse_arguments(const std::vector<Subcommand>& commands, int count, const char* const* arguments) {
    CLI::App app(
        "Builds CUDA wheels, and proves before upload that they load on the systems and GPUs that you "
        "promise.",
        "relctl");
    std::string format = "text";
    app.set_version_flag("--version", "relctl " RELCTL_VERSION);
    app.add_option("--format", format)->check(CLI::IsMember(formats(true)))->group("");
    app.require_subcommand(0, 1);
    app.footer(
        "Exit status: 0 done, 1 a file fails a check, 2 wrong usage or recipe, 3 a build failed,\n"
        "4 the release is incomplete, 5 the machine lacks something, 6 the time limit was "
        "reached.\n\nExample: relctl build --recipe "
        "release.yaml");
    for (const Subcommand& command : commands) add_command(app, command, format);
    try {
        app.parse(count, arguments);
    } catch (const CLI::Success& request) {
        std::ostringstream text;
        app.exit(request, text);
        return {.run = [help = text.str()] { return Report{.text = help, .json = {{"text", help}}}; },
                .format = "text"};
    } catch (const CLI::ParseError& error) {
        const std::string command =
            app.get_subcommands().empty() ? "" : app.get_subcommands()[0]->get_name() + " ";
        const std::optional<std::string> meant =
            command.empty() && count > 1
                ? nearest(arguments[1], map_each(commands, std::mem_fn(&Subcommand::name)))
                : std::nullopt;
        throw Error(Exit::usage, error.what(),
                    meant ? "did you mean `" + *meant + "`?" : "see `relctl " + command + "--help`");
    }
    if (app.get_subcommands().empty())
        throw Error(Exit::usage, "no command was given", "see `relctl --help`");
    const CLI::App& chosen = *app.get_subcommands()[0];
    refuse_empty_values(chosen);
    return {.run = std::ranges::find(commands, chosen.get_name(), &Subcommand::name)->run, .format = format};
}

}  // namespace relctl
