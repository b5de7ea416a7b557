// A script's variables are a graph of tables, closures, upvalues and coroutines. The writer goes through it
// breadth first from the roots, and numbers each object and string as it first meets it. That first mention
// says what the reader needs to make the object empty; its contents follow when its turn comes; and any later
// mention is its number. So sharing and cycles are kept, and neither side recurses, however deep the data is.
//
// The bytes may be a stranger's, so they hold no bytecode, stack or address. A closure is the place of its
// function in the source, which the reader compiles itself, and a function of the library is its serial
// number. Whatever the bytes say, they can only arrange values that a script could have made. The price is
// that a suspended coroutine cannot be saved.
//
// A table's entries are sorted, so equal values give equal bytes, whatever the layout of the heap.
//
// A save needs `rubble.state` twice: as plain data, and among the variables. So that it is walked only once,
// the variables begin with its plain data, then add its tables' serials and metatables, and go on from there.
// If it holds anything that is not plain, it is written among the rest instead.
//
// Plain data has the same encoding, less all but tables and their entries. Every later build must read it:
//
//     data   = the byte 1, then the entries of each table in turn, starting with the root, which is object 0
//     entries = a count and that many values, for the keys from 1; a count and that many keys and values
//     value  = a Code, and what its comment below lists
//
// Counts, lengths and numbers of objects are varints.
#include "server/script/variables.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <map>

#include <fmt/core.h>

#include "common/core/error.h"
#include "common/core/text.h"
#include "server/script/key_order.h"
#include "server/script/library.h"
#include "server/script/searches.h"

namespace rubble {
namespace {

using lua_internals::CClosure;
using lua_internals::LuaClosure;
using lua_internals::String;
using lua_internals::Table;
using lua_internals::Tag;
using lua_internals::Value;

constexpr std::uint8_t plain_data_version = 1;
constexpr std::uint8_t no_plain_data = 0;
constexpr const char* built_ins_key = "built-in functions";

/// Saves hold these numbers.
enum class Code : std::uint8_t {
    nil,
    is_false,
    is_true,
    small_integer,  ///< a signed varint
    integer,        ///< 8 bytes, lowest first
    real,           ///< the 8 bytes of a double, lowest first
    known,          ///< the number of an earlier object or string
    string,         ///< its length and its bytes
    table,          ///< its serial, except in plain data
    // Plain data has none of the rest. Each is followed by its serial.
    closure,   ///< and its FunctionPlace
    native,    ///< and its place in native_closures
    built_in,  ///< nothing more
    coroutine,
};

/// A function of C that a script can get new closures of.
struct NativeClosure {
    lua_CFunction function;
    /// The function trusts these types. Its numbers are places in a list or a string.
    std::vector<int> upvalue_types;
};

const std::array<NativeClosure, 3>& native_closures() {
    static const std::array<NativeClosure, 3> all{{
        {next_sorted_pair, {LUA_TTABLE, LUA_TTABLE, LUA_TNUMBER}},
        {next_gmatch, {LUA_TSTRING, LUA_TSTRING, LUA_TNUMBER, LUA_TBOOLEAN}},
        {resume_wrapped, {LUA_TTHREAD}},
    }};
    return all;
}

/// Null for a built-in function.
const NativeClosure* native_closure_of(lua_CFunction function) {
    const auto found = std::ranges::find(native_closures(), function, &NativeClosure::function);
    return found != native_closures().end() ? &*found : nullptr;
}

bool is_plain(Tag tag) {
    return tag != Tag::lua_closure && tag != Tag::c_closure && tag != Tag::thread;
}

/// Numbers addresses, by open addressing: a map with a node for each would take most of the time of a save.
class AddressNumbers {
public:
    /// The address's number, which is `fresh` if it had none.
    std::uint32_t find_or_add(const void* address, std::uint32_t fresh) {
        if (2 * count_ >= slots_.size()) grow();
        Entry& entry = entry_for(address);
        if (entry.address == nullptr) {
            entry = {address, fresh};
            ++count_;
        }
        return entry.number;
    }

private:
    struct Entry {
        const void* address = nullptr;
        std::uint32_t number = 0;
    };

    Entry& entry_for(const void* address) {
        for (std::uint64_t at = reinterpret_cast<std::uintptr_t>(address) * 0x9E3779B97F4A7C15 >> 32;; ++at) {
            Entry& entry = slots_[at & (slots_.size() - 1)];
            if (entry.address == nullptr || entry.address == address) return entry;
        }
    }

    void grow() {
        const std::size_t size = std::max<std::size_t>(64, 4 * slots_.size());
        for (const Entry& entry : std::exchange(slots_, std::vector<Entry>(size))) {
            if (entry.address != nullptr) entry_for(entry.address) = entry;
        }
    }

    std::vector<Entry> slots_;
    std::size_t count_ = 0;
};

/// How a path in a message names a key.
std::string key_text(const Value& key) {
    constexpr std::size_t longest_key = 32;
    if (key.tag == Tag::integer) return fmt::format("[{}]", key.payload.integer);
    if (key.tag == Tag::real) return fmt::format("[{}]", key.payload.real);
    if (!is_string(key.tag)) return key.tag == Tag::is_true ? "[true]" : "[false]";
    const std::string text = printable(cut_to(key.as<String>().text(), longest_key));
    const bool is_name = !text.empty() && std::ranges::all_of(text, [](char letter) {
        return letter == '_' || (letter > 0 && std::isalnum(letter) != 0);
    });
    return is_name && std::isdigit(text[0]) == 0 ? "." + text : "[\"" + text + "\"]";
}

const char* kind_text(Tag tag) {
    if (tag == Tag::table) return "table";
    return tag == Tag::thread ? "coroutine" : "function";
}

/// It reads Lua's objects directly, so it allocates nothing in the state and changes nothing there.
class GraphWriter {
public:
    enum class Purpose : std::uint8_t { variables, measure, plain_data };

    GraphWriter(const Machine& machine, Purpose purpose, Bytes& out)
        : machine_(machine), purpose_(purpose), out_(out) {}

    void write(Roots roots) {
        for (const Value& root : roots) meet(root);
        write_contents();
    }

    /// After plain data. False if that has left something out or holds a root; then the writer is useless.
    bool go_on_with_variables(Roots roots) {
        if (!fault.empty()) return false;
        purpose_ = Purpose::variables;
        if (std::ranges::any_of(roots, [&](const Value& root) { return meet(root).has_value(); }))
            return false;
        for (std::uint32_t number = 0; number < current_; ++number) {
            const Value object = objects_[number];
            if (object.tag != Tag::table) continue;
            put_serial(object);
            write_metatable(object.as<Table>());
        }
        write_contents();
        return true;
    }

    std::span<const Value> objects() const { return objects_; }

    /// Never more than Lua holds for the same values.
    std::size_t least_bytes = 0;
    std::size_t entries = 0;
    /// A suspended coroutine stopped the writing of variables.
    bool is_blocked = false;
    std::string fault;

private:
    struct Entry {
        Value key;
        Value value;
        /// Orders keys of one type. Only strings can tie.
        std::uint64_t rank = 0;
    };

    /// Where a table of plain data was first met.
    struct Origin {
        std::uint32_t parent = 0;
        Value key;
    };

    void write_contents() {
        for (; current_ < objects_.size() && !is_blocked; ++current_) {
            const Value object = objects_[current_];
            if (object.tag == Tag::table) write_table(object.as<Table>());
            if (object.tag == Tag::lua_closure) write_upvalues(object.as<LuaClosure>());
            if (object.tag == Tag::c_closure) write_upvalues(object.as<CClosure>());
            if (object.tag == Tag::thread) write_coroutine(&object.as<lua_State>());
        }
    }

    void put(Code code) { out_.push_back(static_cast<std::uint8_t>(code)); }

    void put_bits(Code code, std::uint64_t bits) {
        put(code);
        for (int shift = 0; shift < 64; shift += 8) out_.push_back(static_cast<std::uint8_t>(bits >> shift));
    }

    void put_object(Code code, const Value& object, std::size_t bytes) {
        put(code);
        least_bytes += bytes;
        if (purpose_ != Purpose::plain_data) put_serial(object);
    }

    void put_serial(const Value& object) {
        const std::uint64_t serial = machine_.objects.serial_of(object.payload.object);
        put_varint(out_, serial >> 32);
        put_varint(out_, serial & UINT32_MAX);
    }

    /// Its number if it has been met before. Otherwise it is given the next.
    std::optional<std::uint32_t> meet(const Value& object) {
        const auto fresh = static_cast<std::uint32_t>(objects_.size());
        std::uint32_t wanted = fresh;
        if (object.tag == Tag::long_string) {
            // Equal long strings may or may not be one object. Each object is read only once.
            const auto copies = static_cast<std::uint32_t>(long_string_numbers_.size());
            const std::uint32_t copy = long_string_copies_.find_or_add(object.payload.object, copies);
            if (copy < copies) return long_string_numbers_[copy];
            wanted = long_strings_.try_emplace(object.as<String>().text(), fresh).first->second;
            long_string_numbers_.push_back(wanted);
        } else {
            wanted = numbers_.find_or_add(object.payload.object, fresh);
        }
        if (wanted != fresh) return wanted;
        objects_.push_back(object);
        if (purpose_ == Purpose::plain_data) origins_.push_back({current_, current_key_});
        return std::nullopt;
    }

    void write_value(const Value& value) {
        if (is_nil(value.tag)) return put(Code::nil);
        if (value.tag == Tag::is_false) return put(Code::is_false);
        if (value.tag == Tag::is_true) return put(Code::is_true);
        if (value.tag == Tag::real)
            return put_bits(Code::real, std::bit_cast<std::uint64_t>(value.payload.real));
        if (value.tag == Tag::integer) {
            const lua_Integer whole = value.payload.integer;
            if (!std::in_range<std::int32_t>(whole))
                return put_bits(Code::integer, static_cast<std::uint64_t>(whole));
            put(Code::small_integer);
            return put_signed_varint(out_, static_cast<std::int32_t>(whole));
        }
        if (const auto number = meet(value)) {
            put(Code::known);
            return put_varint(out_, *number);
        }
        write_first_mention(value);
    }

    void write_first_mention(const Value& object) {
        constexpr std::size_t table_bytes = 56;
        constexpr std::size_t coroutine_bytes = 512;
        if (is_string(object.tag)) {
            const ByteView text = bytes_of(object.as<String>().text());
            put(Code::string);
            put_varint(out_, text.size());
            out_.insert(out_.end(), text.begin(), text.end());
            least_bytes += sizeof(String) + text.size();
        } else if (object.tag == Tag::table) {
            put_object(Code::table, object, table_bytes);
        } else if (object.tag == Tag::thread) {
            put_object(Code::coroutine, object, coroutine_bytes);
        } else if (object.tag == Tag::lua_closure) {
            const FunctionPlace place = machine_.places.at(object.as<LuaClosure>().function);
            put_object(Code::closure, object, sizeof(LuaClosure));
            put_varint(out_, place.file);
            put_varint(out_, place.function);
        } else if (const NativeClosure* native = native_closure_of(object.as<CClosure>().function)) {
            put_object(Code::native, object, sizeof(CClosure));
            put_varint(out_, static_cast<std::size_t>(native - native_closures().data()));
        } else {
            put_object(Code::built_in, object, 0);
        }
    }

    std::uint64_t rank_of(const Value& key) const {
        switch (key.tag) {
            case Tag::is_false:
            case Tag::is_true: return 0;
            case Tag::integer: return static_cast<std::uint64_t>(key.payload.integer);
            case Tag::real: return std::bit_cast<std::uint64_t>(key.payload.real);
            case Tag::short_string: return key.as<String>().hash;
            case Tag::long_string: return key.as<String>().text().size();
            default: return machine_.objects.serial_of(key.payload.object);
        }
    }

    bool keeps(const Value& value) const { return purpose_ != Purpose::plain_data || is_plain(value.tag); }

    /// Fills `fields_` with the entries other than those for the keys 1 to `listed`.
    void gather_fields(const Table& table, lua_Integer listed) {
        fields_.clear();
        const auto add = [&](const Value& key, const Value& value) {
            if (is_nil(value.tag)) return;
            if (key.tag == Tag::integer && key.payload.integer >= 1 && key.payload.integer <= listed) return;
            fields_.push_back({key, value, rank_of(key)});
        };
        for (lua_Integer key = listed + 1, last = array_size(&table); key <= last; ++key)
            add({{.integer = key}, Tag::integer}, table.array[key - 1]);
        for (const lua_internals::Node& node : std::span(table.nodes, std::size_t{1} << table.log2_nodes))
            add({node.key, node.key_tag}, {node.value, node.value_tag});
        std::sort(fields_.begin(), fields_.end(), [](const Entry& a, const Entry& b) {
            if (a.key.tag != b.key.tag) return a.key.tag < b.key.tag;
            if (a.rank != b.rank || !is_string(a.key.tag)) return a.rank < b.rank;
            return a.key.as<String>().text() < b.key.as<String>().text();
        });
    }

    void write_table(const Table& table) {
        lua_Integer listed = 0;
        const auto is_listed = [&](const Value& value) { return !is_nil(value.tag) && keeps(value); };
        while (is_listed(*element(&table, listed + 1))) ++listed;
        gather_fields(table, listed);
        entries += static_cast<std::size_t>(listed) + fields_.size();
        if (purpose_ == Purpose::plain_data) drop_fields_that_are_not_plain();

        put_varint(out_, static_cast<std::uint64_t>(listed));
        least_bytes += static_cast<std::size_t>(listed) * sizeof(Value);
        for (lua_Integer key = 1; key <= listed; ++key) {
            current_key_ = {{.integer = key}, Tag::integer};
            write_value(*element(&table, key));
        }
        put_varint(out_, fields_.size());
        for (const Entry& field : fields_) {
            least_bytes += field.key.tag == Tag::integer ? sizeof(Value) : sizeof(lua_internals::Node);
            current_key_ = field.key;
            write_value(field.key);
            write_value(field.value);
        }
        if (purpose_ != Purpose::plain_data) write_metatable(table);
    }

    void write_metatable(const Table& table) {
        write_value({{.object = table.metatable}, table.metatable != nullptr ? Tag::table : Tag::nil});
    }

    void drop_fields_that_are_not_plain() {
        std::erase_if(fields_, [&](const Entry& field) {
            const bool has_plain_key = is_plain(field.key.tag) && field.key.tag != Tag::table;
            if (has_plain_key && is_plain(field.value.tag)) return false;
            if (!fault.empty()) return true;
            fault = has_plain_key ? fmt::format("{} is a {}", key_text(field.key), kind_text(field.value.tag))
                                  : fmt::format(" has a {} as a key", kind_text(field.key.tag));
            constexpr std::size_t longest_path = 100;
            std::uint32_t table = current_;
            for (; table != 0 && fault.size() < longest_path; table = origins_[table].parent)
                fault.insert(0, key_text(origins_[table].key));
            if (table != 0) fault.insert(0, "..");
            return true;
        });
    }

    /// Each is 0 and its value, or else 1 more than the number of an earlier upvalue that it shares.
    void write_upvalues(const LuaClosure& closure) {
        constexpr std::size_t upvalue_bytes = 40;
        for (int index = 0; index < closure.upvalue_count; ++index) {
            const lua_internals::Upvalue* upvalue = closure.upvalue(index);
            const std::uint32_t number = numbers_.find_or_add(upvalue, upvalue_count_);
            const bool is_new = number == upvalue_count_;
            put_varint(out_, is_new ? 0 : number + 1);
            least_bytes += sizeof(void*) + (is_new ? upvalue_bytes : 0);
            if (!is_new) continue;
            ++upvalue_count_;
            write_value(*upvalue->value);
        }
    }

    void write_upvalues(const CClosure& closure) {
        if (native_closure_of(closure.function) == nullptr) return;
        for (int index = 0; index < closure.upvalue_count; ++index) write_value(closure.upvalue(index));
    }

    /// The function of one that has not started, and nil for one that is dead.
    void write_coroutine(lua_State* coroutine) {
        const int status = lua_status(coroutine);
        if (status == LUA_YIELD && purpose_ == Purpose::measure) return measure_locals(coroutine);
        is_blocked = status == LUA_YIELD;
        const bool is_fresh = status == LUA_OK && lua_gettop(coroutine) > 0;
        write_value(is_fresh ? lua_internals::top_value(coroutine) : Value{});
    }

    /// Temporaries are skipped, because the collector clears some of those that are no longer in use.
    void measure_locals(lua_State* coroutine) {
        constexpr int most_levels = 200;
        if (lua_checkstack(coroutine, 1) == 0) return;
        lua_Debug frame{};
        for (int level = 0; level < most_levels && lua_getstack(coroutine, level, &frame) != 0; ++level) {
            lua_getinfo(coroutine, "fl", &frame);
            if (frame.currentline > 0) write_value(lua_internals::top_value(coroutine));
            lua_pop(coroutine, 1);
            for (int index = 1; frame.currentline > 0; ++index) {
                const char* name = lua_getlocal(coroutine, &frame, index);
                if (name == nullptr) break;
                if (std::string_view(name) != "(temporary)") write_value(lua_internals::top_value(coroutine));
                lua_pop(coroutine, 1);
            }
        }
    }

    const Machine& machine_;
    Purpose purpose_;
    Bytes& out_;
    std::vector<Value> objects_;
    /// Of objects, short strings and, in a series of their own, upvalues.
    AddressNumbers numbers_;
    std::uint32_t upvalue_count_ = 0;
    std::unordered_map<std::string_view, std::uint32_t> long_strings_;
    AddressNumbers long_string_copies_;
    std::vector<std::uint32_t> long_string_numbers_;
    /// The object whose contents are being written.
    std::uint32_t current_ = 0;
    Value current_key_;
    std::vector<Entry> fields_;
    std::vector<Origin> origins_;
};

/// Every count is followed by at least a byte for each item, so its work is bounded by the input's size.
class GraphReader {
public:
    GraphReader(lua_State* lua, VarintReader& in, bool is_plain_data)
        : lua_(lua), machine_(machine_of(lua)), in_(in), is_plain_data_(is_plain_data) {
        luaL_checkstack(lua, LUA_MINSTACK, nullptr);
        lua_newtable(lua);
        objects_ = lua_gettop(lua);
        lua_newtable(lua);
        chunks_ = lua_gettop(lua);
        lua_getfield(lua, LUA_REGISTRYINDEX, built_ins_key);
        built_ins_ = lua_gettop(lua);
    }

    /// The start of some variables.
    void read_plain_part() {
        is_plain_data_ = true;
        lua_newtable(lua_);
        number_top();
        lua_pop(lua_, 1);
        read_contents(0, 0);
        is_plain_data_ = false;
    }

    void read(Roots roots) {
        const lua_Integer first_root = count_;
        for (const Value& root : roots) {
            push_raw(root);
            if (root.tag == Tag::table) clear_table();
            if (!is_plain_data_) serials_.push_back(machine_.objects.serial_of(root.payload.object));
            number_top();
            lua_pop(lua_, 1);
        }
        for (lua_Integer number = 0; number < first_root; ++number) {
            if (lua_rawgeti(lua_, objects_, number + 1) == LUA_TTABLE) {
                serials_.push_back(read_serial());
                machine_.objects.set_serial(lua_topointer(lua_, -1), serials_.back());
                read_metatable();
            }
            lua_pop(lua_, 1);
        }
        read_contents(first_root, std::ssize(roots));
        lua_settop(lua_, objects_ - 1);
    }

    /// Throws unless every object has its own serial, from 1 to `last`.
    void check_serials(std::uint64_t last) {
        std::ranges::sort(serials_);
        if (serials_.front() == 0 || serials_.back() > last ||
            std::ranges::adjacent_find(serials_) != serials_.end())
            throw InputError("the objects' serial numbers are not in order");
    }

    std::uint64_t read_serial() {
        const std::uint64_t high = in_.next();
        if (high >= 1U << 30) throw InputError("a serial number is too large");
        return (high << 32) + in_.next();
    }

private:
    /// Of the objects from `first` on, which begin with some roots.
    void read_contents(lua_Integer first, lua_Integer roots) {
        for (lua_Integer number = first; number < count_; ++number) {
            const int type = lua_rawgeti(lua_, objects_, number + 1);
            if (type == LUA_TTABLE) read_table();
            if (type == LUA_TFUNCTION)
                lua_iscfunction(lua_, -1) != 0 ? read_native_upvalues() : read_upvalues(number);
            if (type == LUA_TTHREAD) read_coroutine(number < first + roots);
            lua_pop(lua_, 1);
        }
    }

    void push_raw(const Value& value) { *lua_internals::thread_of(lua_).top++ = value; }

    void number_top() {
        lua_pushvalue(lua_, -1);
        lua_rawseti(lua_, objects_, ++count_);
    }

    void clear_table() {
        for (lua_pushnil(lua_); lua_next(lua_, -2) != 0;) {
            lua_copy(lua_, -2, -1);
            lua_pushnil(lua_);
            lua_rawset(lua_, -4);
        }
    }

    std::uint64_t read_below(std::size_t count, std::string_view what) {
        const std::uint64_t index = in_.next();
        if (index >= count) throw InputError("there is no {} {}", what, index);
        return index;
    }

    std::uint64_t read_bits() {
        std::uint64_t bits = 0;
        const ByteView bytes = in_.take(sizeof bits);
        for (std::size_t index = 0; index < bytes.size(); ++index)
            bits |= std::uint64_t{bytes[index]} << 8 * index;
        return bits;
    }

    void push_value() {
        const auto code = static_cast<Code>(in_.take(1)[0]);
        if (code > (is_plain_data_ ? Code::table : Code::coroutine))
            throw InputError("a value is of the unknown type {}", static_cast<int>(code));
        switch (code) {
            case Code::nil: return lua_pushnil(lua_);
            case Code::is_false: return lua_pushboolean(lua_, 0);
            case Code::is_true: return lua_pushboolean(lua_, 1);
            case Code::small_integer: return lua_pushinteger(lua_, in_.next_signed());
            case Code::integer: return lua_pushinteger(lua_, static_cast<lua_Integer>(read_bits()));
            case Code::real: return lua_pushnumber(lua_, std::bit_cast<double>(read_bits()));
            case Code::known:
                lua_rawgeti(
                    lua_, objects_,
                    static_cast<lua_Integer>(read_below(static_cast<std::size_t>(count_), "object")) + 1);
                return;
            case Code::string: push_text(lua_, text_of(in_.take(in_.next()))); break;
            default: push_empty_object(code);
        }
        number_top();
    }

    void push_empty_object(Code code) {
        if (is_plain_data_) return lua_newtable(lua_);
        const std::uint64_t serial = read_serial();
        serials_.push_back(serial);
        if (code == Code::built_in) {
            if (lua_rawgeti(lua_, built_ins_, static_cast<lua_Integer>(serial)) == LUA_TNIL)
                throw InputError("there is no built-in function {}", serial);
            return;
        }
        if (code == Code::table) lua_newtable(lua_);
        if (code == Code::coroutine) lua_newthread(lua_);
        if (code == Code::closure) push_closure();
        if (code == Code::native) {
            const NativeClosure& native =
                native_closures()[read_below(native_closures().size(), "kind of iterator")];
            const auto upvalues = static_cast<int>(native.upvalue_types.size());
            lua_settop(lua_, lua_gettop(lua_) + upvalues);
            lua_pushcclosure(lua_, native.function, upvalues);
        }
        machine_.objects.set_serial(lua_topointer(lua_, -1), serial);
    }

    void push_closure() {
        const auto file =
            static_cast<std::uint32_t>(read_below(machine_.files.modules.size() + 1, "source file"));
        std::vector<lua_internals::Prototype*>& functions = functions_by_file_[file];
        if (functions.empty()) {
            functions = compile_file(lua_, file);
            lua_rawseti(lua_, chunks_, file);
        }
        lua_internals::Prototype* function = functions[read_below(functions.size(), "function")];
        LuaClosure* closure = lua_internals::new_closure(lua_, function->upvalue_count);
        closure->function = function;
        push_raw({{.object = closure}, Tag::lua_closure});
        give_fresh_upvalues(lua_, closure);
    }

    void read_table() {
        const auto listed = static_cast<lua_Integer>(in_.next());
        for (lua_Integer key = 1; key <= listed; ++key) {
            push_value();
            lua_rawseti(lua_, -2, key);
        }
        for (std::uint64_t left = in_.next(); left > 0; --left) {
            push_value();
            push_value();
            // Lua refuses nil and NaN as keys.
            lua_rawset(lua_, -3);
        }
        if (!is_plain_data_) read_metatable();
    }

    void read_metatable() {
        push_value();
        if (!lua_isnil(lua_, -1) && !lua_istable(lua_, -1)) throw InputError("a metatable is not a table");
        lua_setmetatable(lua_, -2);
    }

    void read_upvalues(lua_Integer closure) {
        const int count = lua_internals::top_value(lua_).as<LuaClosure>().upvalue_count;
        for (int index = 1; index <= count; ++index) {
            if (const std::uint64_t shared = read_below(upvalues_.size() + 1, "upvalue"); shared != 0) {
                const auto [owner, owners_index] = upvalues_[shared - 1];
                lua_rawgeti(lua_, objects_, owner + 1);
                lua_upvaluejoin(lua_, -2, index, -1, owners_index);
                lua_pop(lua_, 1);
            } else {
                upvalues_.emplace_back(closure, index);
                push_value();
                lua_setupvalue(lua_, -2, index);
            }
        }
    }

    void read_native_upvalues() {
        const NativeClosure* native = native_closure_of(lua_tocfunction(lua_, -1));
        if (native == nullptr) return;
        int index = 0;
        for (const int type : native->upvalue_types) {
            push_value();
            const bool is_place = lua_isinteger(lua_, -1) != 0 && lua_tointeger(lua_, -1) >= 0 &&
                                  lua_tointeger(lua_, -1) <= INT64_MAX / 2;
            if (lua_type(lua_, -1) != type || (type == LUA_TNUMBER && !is_place))
                throw InputError("an iterator holds a wrong {}", luaL_typename(lua_, -1));
            lua_setupvalue(lua_, -2, ++index);
        }
    }

    /// The roots among them are those in which the host runs hooks.
    void read_coroutine(bool is_root) {
        lua_State* coroutine = lua_tothread(lua_, -1);
        push_value();
        if (lua_isnil(lua_, -1)) return lua_pop(lua_, 1);
        if (is_root || !lua_isfunction(lua_, -1)) throw InputError("a coroutine has a wrong body");
        lua_xmove(lua_, coroutine, 1);
    }

    lua_State* lua_;
    Machine& machine_;
    VarintReader& in_;
    bool is_plain_data_;
    /// The places on the stack of three tables: the objects so far, the files that were compiled for them,
    /// and the built-in functions by serial.
    int objects_ = 0;
    int chunks_ = 0;
    int built_ins_ = 0;
    lua_Integer count_ = 0;
    std::vector<std::uint64_t> serials_;
    std::map<std::uint32_t, std::vector<lua_internals::Prototype*>> functions_by_file_;
    /// For each, the closure that had it first, and its place there.
    std::vector<std::pair<lua_Integer, int>> upvalues_;
};

}  // namespace

void keep_built_in_functions(lua_State* lua, Roots roots) {
    const Machine& machine = machine_of(lua);
    lua_newtable(lua);
    const auto keep = [&](const Value& value) {
        if (value.tag != Tag::c_closure) return;
        *lua_internals::thread_of(lua).top++ = value;
        lua_rawseti(lua, -2, static_cast<lua_Integer>(machine.objects.serial_of(value.payload.object)));
    };
    Bytes unused;
    GraphWriter writer(machine, GraphWriter::Purpose::measure, unused);
    writer.write(roots);
    for (const Value& object : writer.objects()) keep(object);
    // The library keeps its iterators in the registry.
    for (lua_pushnil(lua); lua_next(lua, LUA_REGISTRYINDEX) != 0;) {
        const Value value = lua_internals::top_value(lua);
        lua_copy(lua, -3, -1);
        keep(value);
        lua_pop(lua, 1);
    }
    lua_setfield(lua, LUA_REGISTRYINDEX, built_ins_key);
}

bool save_variables(const Machine& machine, Roots roots, const Value& state, Bytes& out, PlainData& plain) {
    put_varint(out, machine.objects.last_serial() >> 32);
    put_varint(out, machine.objects.last_serial() & UINT32_MAX);
    const auto start = std::ssize(out);
    if (state.tag == Tag::table) {
        out.push_back(plain_data_version);
        GraphWriter writer(machine, GraphWriter::Purpose::plain_data, out);
        writer.write({&state, 1});
        plain = {Bytes(out.begin() + start, out.end()), writer.entries, writer.fault};
        if (writer.go_on_with_variables(roots)) return !writer.is_blocked;
        out.erase(out.begin() + start, out.end());
    }
    out.push_back(no_plain_data);
    GraphWriter writer(machine, GraphWriter::Purpose::variables, out);
    writer.write(roots);
    return !writer.is_blocked;
}

void restore_variables(lua_State* lua, Roots roots, VarintReader& in) {
    GraphReader reader(lua, in, false);
    const std::uint64_t last_serial = reader.read_serial();
    if (in.take(1)[0] != no_plain_data) reader.read_plain_part();
    reader.read(roots);
    reader.check_serials(last_serial);
    machine_of(lua).objects.set_last_serial(last_serial);
}

std::size_t measure_variables(const Machine& machine, Roots roots) {
    Bytes unused;
    GraphWriter writer(machine, GraphWriter::Purpose::measure, unused);
    writer.write(roots);
    return writer.least_bytes;
}

PlainData save_plain_data(const Machine& machine, const Value& table) {
    Bytes bytes{plain_data_version};
    GraphWriter writer(machine, GraphWriter::Purpose::plain_data, bytes);
    writer.write({&table, 1});
    return {std::move(bytes), writer.entries, std::move(writer.fault)};
}

void restore_plain_data(lua_State* lua, ByteView bytes) {
    VarintReader in(bytes);
    if (const int version = in.take(1)[0]; version != plain_data_version)
        throw InputError("it is in encoding {}, which needs a newer Rubble", version);
    const Value table = lua_internals::top_value(lua);
    GraphReader(lua, in, true).read({&table, 1});
    if (!in.done()) throw InputError("there are bytes after its end");
}

}  // namespace rubble
