// Calls every function of the header with each argument and field in turn null, stale or out of range.
// A new function needs nothing here unless no example makes it succeed, or it takes every value.
//
//     calls RULES SERVERS_INVITE STEAM_STAND_IN [PATTERN_OF_FUNCTIONS]
#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>

#include "arguments.h"
#include "services.h"

namespace {

constexpr unsigned PATIENCE_SECONDS = 30;
// Half of the longest array that is passed, so a call that copies before it checks is caught.
constexpr rlim_t MEMORY_CAP = 512 << 20;
// Its sound call plays whole matches, and is in tests/header.
const std::string TOO_SLOW = "instep_selftest";

enum Outcome { TAKEN, FAULT = EXIT_FAILURE, REFUSED };

int calls, faults;
// By what was tried: whether any call has met the demand on it.
std::map<std::string, bool> demands;

void fault(const std::string &what) {
    printf("%s\n", what.c_str());
    faults++;
}

void free_handle(const std::string &type, Word handle) {
    for (const Function &function : FUNCTIONS) {
        if (fits(function.name, "*_free") && function.parameters[0].type == type) function.call(&handle);
    }
}

// Returns its message, which is always the same.
std::string make_a_mistake() {
    InstepRules *none;
    instep_rules_builtin("an earlier mistake", &none);
    return last_error();
}

void check_refusal(const Function &function, const Arguments &arguments, InstepResult result, const std::string &before) {
    if (result < INSTEP_OK || result >= INSTEP_ERROR_INTERNAL) give_up(last_error());
    if (function.name == "instep_last_error") return;
    if (last_error().empty() || last_error() == before) give_up("it was refused with no message");
    std::string touched = arguments.touched(result == INSTEP_ERROR_BUFFER_TOO_SMALL ? ".length" : "");
    if (!touched.empty()) give_up("it was refused, but wrote to " + touched);
}

// Uses each handle that a call has changed or made.
void use_handles(const Function &function, const std::vector<Word> &words) {
    for (size_t at = 0; at < words.size(); at++) {
        const Member &parameter = function.parameters[at];
        if (is_handle(parameter) && !parameter.is_const) use(parameter.type, words[at]);
        if (!is_new_handle(parameter)) continue;
        Word made = *static_cast<Word *>(words[at]);
        if (parameter.type == "InstepMatch") {
            const InstepMatchConfig *config = words[0];
            if (config->network) networks[made] = const_cast<InstepNetwork *>(config->network);
        }
        use(parameter.type, made);
        free_handle(parameter.type, made);
    }
}

Outcome call_here(const Function &function, const std::vector<Word> &sound, const Change &change) {
    Arguments arguments(function, sound, change);
    bool changes_world = !sound.empty() && function.parameters[0].type == "InstepWorld" && !function.parameters[0].is_const;
    std::string world = changes_world ? fingerprint(sound[0]) : "";
    std::string earlier_error = make_a_mistake();

    InstepResult result = function.call(arguments.words.data());
    if (result == INSTEP_OK) {
        if (function.returns == "InstepResult") use_handles(function, arguments.words);
        return TAKEN;
    }
    check_refusal(function, arguments, result, earlier_error);
    std::string message = last_error();
    if (change.verdict == Verdict::taken) give_up("it was refused: " + message);
    if (changes_world && fingerprint(sound[0]) != world) give_up("it changed the world, yet said: " + message);
    return REFUSED;
}

// A call that can change a handle, or make one, runs in a copy of this process.
Outcome call(const Function &function, const std::vector<Word> &sound, const Change &change) {
    calls++;
    alarm(PATIENCE_SECONDS);
    bool only_reads = std::none_of(function.parameters.begin(), function.parameters.end(),
                                   [](const Member &it) { return HANDLES.count(it.type) && !it.is_const; });
    if (only_reads) return call_here(function, sound, change);
    alarm(0);
    pid_t copy = fork();
    if (copy == 0) {
        alarm(PATIENCE_SECONDS);
        _exit(call_here(function, sound, change));
    }
    int status;
    if (waitpid(copy, &status, 0) != copy || !WIFEXITED(status)) give_up("its process was lost");
    faults += WEXITSTATUS(status) == FAULT;
    return static_cast<Outcome>(WEXITSTATUS(status));
}

// The words of a call with these examples, which has room for exactly what it copies out.
std::vector<Word> words_of(const Function &function, const Examples &chosen) {
    std::vector<Word> words;
    for (const Example &example : chosen) words.push_back(example.word);
    const Members &parameters = function.parameters;
    auto word = [&](const Member *parameter) -> Word & { return words[parameter->offset / sizeof(Word)]; };
    for (size_t at = 0; at < words.size(); at++) {
        if (!is_array(parameters[at])) continue;
        const Member *count = measure_of(parameters, parameters[at], "count");
        const Member *stride = measure_of(parameters, parameters[at], "stride");
        if (stride) word(stride) = Word::of(element_of(parameters[at]).size);
        if (count) word(count) = Word::of(chosen[at].count);
        if (parameters[at].name != "buffer") continue;
        make_a_mistake();
        Arguments question(function, words, {".buffer", "", "", std::string(sizeof(void *), 0)});
        if (may(function.call(question.words.data()))) word(count) = *static_cast<Word *>(question.words.back());
    }
    return words;
}

Examples examples_of(const Function &function, const Member &parameter) {
    bool is_input = parameter.stars == 0 || parameter.is_const || is_handle(parameter) || parameter.type == "InstepDice";
    if (!is_input) return {{"", {OUTPUT}}};
    Examples found = examples.find(function, parameter);
    if (!found.empty() || parameter.stars > 0) return found;
    return {{"", parameter.type == "float" ? Word::of(1.0f) : parameter.type == "double" ? Word::of(1.0) : Word{1}}};
}

// Makes each change under the parameters that `is_wanted` picks.
void try_changes(const Function &function, const std::vector<Word> &sound, const std::string &title,
                 const std::function<bool(const Change &)> &is_wanted) {
    std::vector<Change> changes;
    Arguments(function, sound, {}, &changes);
    for (const Change &change : changes) {
        if (!is_wanted(change)) continue;
        attempt = title + " with " + change.path.substr(1) + " = " + change.label;
        Outcome outcome = call(function, sound, change);
        if (function.returns != "InstepResult") continue;
        if (change.verdict == Verdict::refused && outcome == TAKEN) fault(attempt + ": it was taken");
        if (change.verdict == Verdict::refused_somewhere) {
            demands[change.subject + " = " + change.label + ": it is never refused"] |= outcome != TAKEN;
        }
    }
}

// Tries every mix of examples. A mix that succeeds has changes made to each example that is new in it,
// and to all if that is its first handle.
void sweep(const Function &function) {
    attempt = function.name;
    alarm(PATIENCE_SECONDS);
    std::vector<Examples> mixes{{}};
    for (const Member &parameter : function.parameters) {
        std::vector<Examples> longer;
        for (const Example &example : examples_of(function, parameter)) {
            for (Examples mix : mixes) mix.push_back(example), longer.push_back(mix);
        }
        mixes = longer;
    }
    std::set<std::string> seen;
    bool &has_succeeded = demands[function.name + ": no mix of examples makes it succeed"];
    for (const Examples &mix : mixes) {
        std::string title = function.name;
        for (const Example &example : mix) title += example.label.empty() ? "" : " (" + example.label + ")";
        attempt = title;
        std::vector<Word> sound = words_of(function, mix);
        bool is_sound = function.name == TOO_SLOW || call(function, sound, {}) == TAKEN;
        has_succeeded |= is_sound;
        std::set<std::string> fresh;
        for (size_t at = 0; at < mix.size(); at++) {
            const Member &parameter = function.parameters[at];
            if (!mix[at].label.empty() && !fits(function.name, "instep_world_@(check|suggest)")) {
                demands[parameter.type + " (" + mix[at].label + "): no call takes this example"] |= is_sound;
            }
            if (is_sound && seen.insert(parameter.name + mix[at].label).second) fresh.insert(parameter.name);
        }
        if (fresh.empty()) continue;
        bool has_new_handle = is_handle(function.parameters[0]) && fresh.count(function.parameters[0].name);
        try_changes(function, sound, title, [&](const Change &change) {
            if (function.name == TOO_SLOW) return change.verdict != Verdict::either;
            return has_new_handle || fresh.count(change.path.substr(1, change.path.find('.', 1) - 1));
        });
    }
}

}  // namespace

int main(int count, char **arguments) {
    if (count < 4) return EXIT_FAILURE;
    setvbuf(stdout, nullptr, _IOLBF, 0);
    for (int fatal : {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE, SIGALRM}) {
        signal(fatal, [](int number) { give_up(strsignal(number)); });
    }
    const rlimit cap{MEMORY_CAP, MEMORY_CAP};
    if (setrlimit(RLIMIT_DATA, &cap) != 0 || mmap(nullptr, MEMORY_CAP, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED) {
        give_up("the memory cannot be capped");
    }

    alarm(PATIENCE_SECONDS);
    Arena arena = add_worlds(arguments[1]);
    add_matches(arena);
    add_server(arena, arguments[2]);
    add_steam(arena, arguments[3]);
    int functions = 0;
    for (const Function &function : FUNCTIONS) {
        if (count == 4 || fits(function.name, arguments[4])) sweep(function), functions++;
    }
    for (const auto &[what, is_met] : demands) {
        // A demand on a struct or an example may be met by a function that was left out.
        if (!is_met && (count == 4 || fits(what, "instep_*"))) fault(what);
    }
    printf("functions=%d calls=%d faults=%d\n", functions, calls, faults);
    return faults == 0 && functions > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
