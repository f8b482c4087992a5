#include "formats/fatbin/bodies.hpp"

#include <algorithm>
#include <array>

namespace relctl {
namespace {

constexpr std::size_t longest_hollow_ptx = 8192;

struct Instruction {
    enum class Kind : std::uint8_t { local, work, branch, exit, print, trap };

    Kind kind = Kind::work;
    bool is_conditional = false;
};

using Kind = Instruction::Kind;

Body body_of(const std::vector<Instruction>& code) {
    // Often one thread prints, and all then trap.
    const bool has_exit = std::ranges::contains(code, Kind::exit, &Instruction::kind);
    bool may_have_left = false;  // As threads past the end of an array do.
    for (const Instruction& each : code) {
        if (each.kind == Kind::trap && !each.is_conditional) return may_have_left ? Body::idles : Body::traps;
        if (each.kind == Kind::exit && each.is_conditional) {
            may_have_left = true;
        } else if (each.kind == Kind::work || each.kind == Kind::exit ||
                   (each.kind == Kind::branch && has_exit)) {
            break;
        }
    }
    if (!has_exit || std::ranges::contains(code, Kind::work, &Instruction::kind)) return Body::works;
    // A compiler keeps a condition only for some effect, such as waiting for the clock.
    const bool has_message =
        std::ranges::any_of(code, [](const Instruction& each) { return each.kind >= Kind::print; });
    return has_message || std::ranges::none_of(code, &Instruction::is_conditional) ? Body::idles
                                                                                   : Body::works;
}

// NVIDIA does not document these. They are the low nine bits of what nvdisasm shows for 7.5 to 12.0.
constexpr std::uint16_t call_opcode = 0x143;
constexpr std::array<std::uint16_t, 30> local_opcodes{
    0x002, 0x005, 0x00c, 0x010, 0x011, 0x012, 0x019, 0x01c,  // MOV CS2R ISETP IADD3 LEA LOP3 SHF PLOP3
    0x024, 0x025, 0x031, 0x035, 0x036,                       // IMAD, HFMA2 as a move, IADD, VIADD
    0x082, 0x08c, 0x090, 0x092, 0x0b9,                       // The same for uniform registers, and ULDC
    0x118, 0x119, 0x11d, 0x141, 0x145, 0x14e, 0x155, 0x156,  // NOP S2R BAR BSYNC BSSY LEPC BMOV
    0x182, 0x187, 0x1ac, 0x1c3};                             // LDC STL LDCU S2UR

Kind kind_of_opcode(std::uint16_t opcode) {
    if (opcode == 0x147) return Kind::branch;
    if (opcode == 0x14d) return Kind::exit;
    if (opcode == 0x15c) return Kind::trap;
    return std::ranges::contains(local_opcodes, opcode) ? Kind::local : Kind::work;
}

Kind kind_of_ptx(const Strings& words) {
    const std::string name = split_once(words[0], ".").first;
    if (name == "bra") return Kind::branch;
    if (name == "ret" || name == "exit") return Kind::exit;
    if (name == "trap" || name == "brkpt") return Kind::trap;
    if (name == "call" && std::ranges::contains(words, "__assertfail")) return Kind::trap;
    if (name == "call" && std::ranges::contains(words, "vprintf")) return Kind::print;
    const bool is_local = matches_any({".*", "mov.*", "cvt*", "add.*", "mad.*", "mul.*", "shl.*", "bar.sync",
                                       "setp.*", "or.*", "and.*", "ld.param.*", "st.param.*", "st.local.*"},
                                      words[0]);
    return is_local ? Kind::local : Kind::work;
}

}  // namespace

Body body_of_machine_code(Bytes code, const SystemCalls& calls) {
    if (code.size() > longest_hollow_code || calls.has_others) return Body::works;
    const ByteReader reader(code, "a kernel");
    std::vector<Instruction> instructions;
    std::size_t call_count = 0;
    for (std::size_t at = 0; reader.holds(at, 16); at += 16) {
        constexpr unsigned always = 7;  // The predicate that is true.
        const auto opcode = static_cast<std::uint16_t>(reader.u16(at) & 0x1ffU);
        // Where it has both, which call is which is not known.
        const Kind of_call = calls.asserts && !calls.prints ? Kind::trap : Kind::print;
        instructions.push_back({opcode == call_opcode ? of_call : kind_of_opcode(opcode),
                                (unsigned{reader.u16(at)} >> 12U) != always});
        call_count += opcode == call_opcode ? 1 : 0;
    }
    return call_count == calls.count ? body_of(instructions) : Body::works;
}

Body body_of_ptx(std::string_view kernel) {
    const std::size_t start = kernel.find('{');
    if (start == std::string_view::npos) return Body::works;
    const std::string_view text = kernel.substr(start, longest_hollow_ptx);
    std::size_t end = 1;
    for (int depth = 1; depth > 0; ++end) {
        end = text.find_first_of("{}", end);
        if (end == std::string_view::npos) return Body::works;
        depth += text[end] == '{' ? 1 : -1;
    }
    std::string statements;
    for (const std::string& whole : split_lines(text.substr(0, end))) {
        const std::string line(trim(split_once(whole, "//").first));
        if (!matches_any({".loc[ \t]*", "*:"}, line)) statements += line + " ";
    }
    std::vector<Instruction> instructions;
    for (const std::string& statement : split(statements, ";")) {
        Strings words = split(statement, " \t{}(),");
        const bool is_conditional = !words.empty() && words[0].starts_with('@');
        if (is_conditional) words.erase(words.begin());
        if (!words.empty()) instructions.push_back({kind_of_ptx(words), is_conditional});
    }
    return body_of(instructions);
}

}  // namespace relctl
