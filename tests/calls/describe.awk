# Turns include/instep.h into the tables that header.h declares.

function trim(text) {
    gsub(/^[ *]+|[ *]+$/, "", text)
    return text
}

# Sets `name` and `type` from a declaration, and returns the start of its Member.
function member(declaration,    stars, is_const) {
    sub(/\[.*/, "", declaration)
    is_const = declaration ~ /const / ? "true" : "false"
    stars = gsub(/\*/, " ", declaration)
    gsub(/const |struct /, "", declaration)
    name = type = trim(declaration)
    sub(/.* /, "", name)
    sub(/ .*/, "", type)
    return sprintf("{\"%s\", \"%s\", %d, %s", name, type, stars, is_const)
}

function add_function(declaration,    called, returns, count, parameters, at, members, arguments) {
    match(declaration, /instep_[a-z0-9_]+\(/)
    called = substr(declaration, RSTART, RLENGTH - 1)
    returns = trim(substr(declaration, 1, RSTART - 1))
    declaration = substr(declaration, RSTART + RLENGTH)
    sub(/(void)?\);$/, "", declaration)
    count = split(declaration, parameters, ",")
    for (at = 1; at <= count; at++) {
        members = members member(parameters[at])
        members = members sprintf(", %d * sizeof(Word), sizeof(%s)}, ", at - 1, parameters[at] ~ /\*/ ? "void *" : type)
        arguments = arguments sprintf("%swords[%d]", at > 1 ? ", " : "", at - 1)
    }
    functions = functions sprintf("{\"%s\", \"%s\", {%s}, []([[maybe_unused]] const Word *words) { return %s(%s)%s; }},\n",
        called, returns, members, called, arguments, returns == "InstepResult" ? "" : ", INSTEP_OK")
}

/^ *(\/\/|\/?\*|#)/ { next }
/^typedef struct .*;$/ { handles = handles sprintf("\"%s\", ", $3); next }
/^typedef struct / { record = $3; fields = ""; next }
record && /^}/ {
    records = records sprintf("{\"%s\", {sizeof(%s), {%s}}},\n", record, record, fields)
    record = ""
    next
}
record {
    sub(/;/, "")
    fields = fields member($0)
    fields = fields sprintf(", offsetof(%s, %s), sizeof(%s::%s)}, ", record, name, record, name)
    next
}
/instep_[a-z0-9_]+\(/ || pending { pending = pending $0 }
pending && /;$/ { add_function(pending); pending = "" }

END {
    print "#include \"header.h\""
    print "const std::set<std::string> HANDLES = {" handles "};"
    print "const std::map<std::string, Record> RECORDS = {\n" records "};"
    print "const std::vector<Function> FUNCTIONS = {\n" functions "};"
}
