#include "stages/host_call.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"
#include "base/paths.hpp"
#include "stages/job_files.hpp"

namespace relctl {
namespace {

// These write other files, name the object's path in it, or do something else than compile.
bool keeps_call_whole(const std::string& word) {
    static const Strings patterns = split(
        "- @* -E -S -M -MM -MG -MJ* -v -### -P -C -CC -H -d[A-Z]* --help* --version -save-temps* "
        "--save-temps* -gsplit-dwarf* "
        "-gz* --coverage -coverage -ftest-coverage -fprofile-* -fauto-profile* -fdump-* -fstack-usage "
        "-fcallgraph-info* "
        "-fopt-info* -fsave-optimization-record* -ftime-* -f*record-*-switches -f*record-command-line "
        "-grecord-command-line -fmodule* -fplugin* "
        "-fsyntax-only -fdiagnostics-format=* -fpch-* -fno-working-directory -aux-info -dump* -specs* "
        "--specs* -wrapper -Xclang -Xpreprocessor -Xassembler "
        "-Wp,*-M* -Wa,-a* -Wa,*,-a* -Wa,--MD* --output* --serialize-diagnostics --cuda-* --offload-* "
        "-*=native");
    return matches_any(patterns, word);
}

bool takes_next_word(const std::string& flag) {
    static const Strings flags = split(
        "-o -x -I -D -U -MF -MT -MQ -isystem -iquote -idirafter -include -imacros -isysroot -iprefix "
        "-iwithprefix "
        "-iwithprefixbefore -imultilib --sysroot --param -target -mllvm -B -L -l -u -z -T -A -Xlinker");
    return std::ranges::contains(flags, flag);
}

bool is_source(const std::string& file, const std::string& language) {
    return language.empty() ? matches_any({"*.c", "*.cc", "*.cpp", "*.cxx", "*.c++", "*.C"}, file)
                            : language == "c" || language == "c++";
}

}  // namespace

std::optional<HostCall> HostCall::parse(const Strings& words) {
    HostCall call{.flags = {words.at(0)}};
    std::string language;
    for (std::size_t index = 1; index < words.size(); ++index) {
        const std::string& word = words[index];
        if (keeps_call_whole(word) || (takes_next_word(word) && index + 1 == words.size()))
            return std::nullopt;
        Strings option{word};
        if (takes_next_word(word)) option.push_back(words[++index]);
        const auto value = [&](std::size_t length) { return join(option, "").substr(length); };
        if (!word.starts_with('-')) {
            if (!call.source.empty() || !is_source(word, language)) return std::nullopt;
            call.source = word;
        } else if (word.starts_with("-o")) {
            call.object = value(2);
        } else if (word.starts_with("-MF")) {
            call.dependency_file = value(3);
        } else if (word.starts_with("-M")) {
            append(call.dependency_flags, option);
        } else if (matches_any({"-[IDU]*", "-isystem*", "-iquote*", "-idirafter*"}, word)) {
            append(call.preprocessor_flags, option);
        } else {
            // The source is given last, so a language that follows it would change its meaning.
            if (word.starts_with("-x") && !call.source.empty()) return std::nullopt;
            if (word.starts_with("-x")) language = value(2);
            append(call.flags, option);
        }
    }
    if (call.source.empty() || std::erase(call.flags, "-c") == 0) return std::nullopt;
    if (call.object.empty()) call.object = fs::path(base_name(call.source)).replace_extension(".o").string();
    const auto asks = [&](const std::string& pattern) {
        return std::ranges::any_of(call.dependency_flags,
                                   [&](const std::string& flag) { return matches_glob(pattern, flag); });
    };
    if (!asks("-MD") && !asks("-MMD")) {
        if (call.dependency_file || !call.dependency_flags.empty()) return std::nullopt;
    } else {
        if (!call.dependency_file)
            call.dependency_file = fs::path(call.object).replace_extension(".d").string();
        if (!asks("-M[TQ]*")) append(call.dependency_flags, {"-MQ", call.object});
    }
    return call.object == "-" || call.dependency_file == "-" ? std::nullopt : std::optional(call);
}

// Compiling the preprocessed text would give other debug information and other warnings. So that text is
// only a key, and the compiler reads the source itself.
CallStage HostCall::stage(const std::string& name) const {
    const std::string start = shell_join(joined(flags, preprocessor_flags));
    const std::string dependencies =
        dependency_file ? fmt::format(" {} -MF {}", shell_join(dependency_flags), intermediate(name + ".d"))
                        : "";
    const std::string quoted = source.starts_with(call_folder)
                                   ? intermediate(source.substr(call_folder.size()))
                                   : shell_quote(source);
    const std::string end = fmt::format(" -c {} -o {}\n", quoted, intermediate(name + ".o"));
    return {.file = source,
            .name = "host code",
            .preprocessor = fmt::format("{}{} -w -E {} -o {} 2>/dev/null\n", start, dependencies, quoted,
                                        intermediate(name + ".i")),
            .preprocessed = name + ".i",
            .script = start + end,
            .key = shell_join(flags) + end};
}

CallPlan HostCall::plan() const {
    return {.stages = {stage("host")},
            .ending = (dependency_file ? hand_over({"host.d"}, *dependency_file) : "") +
                      hand_over({"host.o"}, object)};
}

std::optional<std::string> native_target_in(std::string_view text) {
    for (const std::string flag : {"-march=", "-mcpu="}) {
        const std::size_t last = text.rfind(flag);
        if (last != std::string_view::npos && text.substr(last).starts_with(flag + "native"))
            return flag + "native";
    }
    return std::nullopt;
}

std::optional<std::string> native_flag_in(std::string_view text) {
    for (const char* flag : {"-march=native", "-mtune=native", "-mcpu=native"}) {
        if (text.contains(flag)) return flag;
    }
    return std::nullopt;
}

}  // namespace relctl
