#include <fmt/format.h>

#include "base/lists.hpp"
#include "commands/all.hpp"
#include "commands/parser.hpp"

namespace relctl {
namespace {

bool is_argument(const Flag& flag) { return !flag.names.starts_with('-'); }
bool takes_value(const Flag& flag) { return !std::holds_alternative<bool*>(flag.target); }

bool takes_path(const Flag& flag) {
    return matches_any({"PATH", "WHEEL", "FILE", "DIR", "PROGRAM"},
                       is_argument(flag) ? flag.names : flag.value_name);
}

Strings values_of(const Flag& flag) { return flag.names == "RULE" ? rule_names() : flag.choices; }

std::string bash_reply(const Flag& flag) {
    if (takes_path(flag)) return "compopt -o default";
    return fmt::format("words={}", shell_quote(join(values_of(flag), " ")));
}

std::string for_bash(const std::vector<Subcommand>& commands) {
    std::string cases;
    for (const Subcommand& command : commands) {
        Strings names{"--help"};
        std::string argument = ":";
        for (const Flag& flag : flags_of(command)) {
            if (is_argument(flag)) {
                argument = bash_reply(flag);
                continue;
            }
            for (const std::string& name : split(flag.names, ",")) {
                names.push_back(name);
                if (takes_value(flag))
                    cases += fmt::format("    '{} {} '*) {} ;;\n", command.name, name, bash_reply(flag));
            }
        }
        cases += fmt::format("    '{0} '*' -'*) words='{1}' ;;\n    '{0} '*) {2} ;;\n", command.name,
                             join(names, " "), argument);
    }
    return fmt::format(R"sh(_relctl() {{
    local word=$2 previous=$3 words=
    # bash splits --flag=value into three words.
    [ "$previous" != = ] || previous=${{COMP_WORDS[COMP_CWORD - 2]}}
    case "${{COMP_WORDS[1]}} $previous $word" in
{}    esac
    [ "$COMP_CWORD" != 1 ] || words='{} --help --version'
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -F _relctl relctl
)sh",
                       cases, join(map_each(commands, std::mem_fn(&Subcommand::name)), " "));
}

std::string for_zsh(const std::vector<Subcommand>& commands) {
    Strings titles;
    std::string cases;
    for (const Subcommand& command : commands) {
        titles.push_back(command.name + ":" + command.summary);
        Strings specs{"--help[Show every flag]"};
        for (const Flag& flag : flags_of(command)) {
            const char* repeats = std::holds_alternative<Strings*>(flag.target) ? "*" : "";
            const std::string action = takes_path(flag)          ? "_files"
                                       : values_of(flag).empty() ? " "
                                                                 : "(" + join(values_of(flag), " ") + ")";
            const std::string value = takes_value(flag) ? ":value:" + action : "";
            for (const std::string& name : split(flag.names, ",")) {
                specs.push_back(is_argument(flag)
                                    ? repeats + value
                                    : fmt::format("{}{}{}[{}]{}", repeats, name,
                                                  takes_value(flag) && name.starts_with("--") ? "=" : "",
                                                  replace_all(flag.help, "]", "\\]"), value));
            }
        }
        cases += fmt::format("    {}) _arguments {} ;;\n", command.name, shell_join(specs));
    }
    return fmt::format(R"sh(#compdef relctl
_relctl() {{
    local -a titles=({})
    if ((CURRENT == 2)); then
        _describe command titles
        return
    fi
    shift words
    ((CURRENT--))
    case $words[1] in
{}    esac
}}
if [[ $funcstack[1] == _relctl ]]; then _relctl "$@"; else compdef _relctl relctl; fi
)sh",
                       shell_join(titles), cases);
}

std::string for_fish(const std::vector<Subcommand>& commands) {
    std::string text = "complete -c relctl -f\n";
    for (const Subcommand& command : commands) {
        text += fmt::format("complete -c relctl -n __fish_use_subcommand -a {} -d {}\n", command.name,
                            shell_quote(command.summary));
        for (const Flag& flag : flags_of(command)) {
            Strings words{"complete", "-c",     "relctl", "-n", "__fish_seen_subcommand_from " + command.name,
                          "-d",       flag.help};
            if (!is_argument(flag)) {
                for (const std::string& name : split(flag.names, ","))
                    append(words, {name.starts_with("--") ? "-l" : "-s", std::string(trim(name, "-"))});
                if (takes_value(flag)) words.emplace_back("-r");
            }
            words.emplace_back(takes_path(flag) ? "-F" : "-f");
            if (!values_of(flag).empty()) append(words, {"-a", join(values_of(flag), " ")});
            text += shell_join(words) + "\n";
        }
    }
    return text;
}

Json command_json(const Subcommand& command) {
    const auto flag_json = [](const Flag& flag) {
        const bool has_default = flag.shows_default && std::holds_alternative<std::string*>(flag.target);
        return Json{{"names", split(flag.names, ",")},
                    {"value", flag.value_name},
                    {"help", flag.help},
                    {"choices", flag.choices},
                    {"required", flag.is_required},
                    {"repeats", std::holds_alternative<Strings*>(flag.target)},
                    {"needs", flag.needs},
                    {"variable", flag.variable},
                    {"default", has_default ? *std::get<std::string*>(flag.target) : ""}};
    };
    return {{"name", command.name},
            {"summary", command.summary},
            {"example", command.example},
            {"flags", map_each(flags_of(command), flag_json)}};
}

}  // namespace

Subcommand completions_command(const std::function<std::vector<Subcommand>()>& commands) {
    const auto shell = std::make_shared<std::string>();
    return {.name = "completions",
            .summary = "Print the script that completes commands and flags in a shell",
            .example = "bash >~/.local/share/bash-completion/completions/relctl",
            .flags = {{.names = "SHELL",
                       .target = shell.get(),
                       .help = "The shell that is to read it",
                       .choices = {"bash", "zsh", "fish"},
                       .is_required = true}},
            .run = [shell, commands] {
                const std::vector<Subcommand> all = commands();
                const std::string script = *shell == "bash"  ? for_bash(all)
                                           : *shell == "zsh" ? for_zsh(all)
                                                             : for_fish(all);
                return Report{.text = script,
                              .json = {{"text", script}, {"commands", map_each(all, command_json)}}};
            }};
}

}  // namespace relctl
