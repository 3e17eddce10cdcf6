//! Speaks the orchestrator's protocol: JSON-RPC 2.0, one message a line. For Zig 0.15.
//! Copy this file unchanged, and call `serve` with a table of handlers.

const std = @import("std");
const Allocator = std.mem.Allocator;
const Value = std.json.Value;

/// A limit or a usage.
pub const Cost = struct { steps: ?u64 = null, gas: ?u64 = null };

/// What a case can expect of a rejection.
pub const Reason = struct { name: ?[]const u8 = null, code: ?i64 = null };

/// An answer other than an output. Any other error counts as a crash.
pub const Refused = error{Refused};

/// What a handler may know besides its input.
pub const Context = struct {
    /// Freed after the answer.
    arena: Allocator,
    method: []const u8,
    limits: Cost,
    trace_wanted: bool,
    session: ?Value,
    session_end: bool,
    /// Sent beside the output, and never compared.
    attached: struct { usage: ?Cost = null, trace: ?Value = null, meta: ?Value = null } = .{},
    store: *Store,
    refusal: ?Refusal = null,

    /// A value that is kept from one step of a session to the next; one type a session.
    pub fn state(self: *Context, comptime T: type) !*T {
        if (self.store.state) |kept| return @ptrCast(@alignCast(kept));
        const fresh = try self.store.arena.allocator().create(T);
        fresh.* = .{};
        self.store.state = fresh;
        return fresh;
    }

    /// The implementation refused the input.
    pub fn reject(self: *Context, message: []const u8, reason: Reason) Refused {
        return self.refuse(.{ .code = 1, .message = message, .data = reason });
    }

    /// The implementation lacks what this input needs.
    pub fn unsupported(self: *Context, message: []const u8) Refused {
        return self.refuse(.{ .code = 2, .message = message });
    }

    /// The work went past one of `limits`.
    pub fn limitReached(self: *Context, message: []const u8) Refused {
        return self.refuse(.{ .code = 3, .message = message });
    }

    fn crash(self: *Context, comptime format: []const u8, args: anytype) Refused {
        const message = std.fmt.allocPrint(self.arena, format, args) catch "out of memory";
        return self.refuse(.{ .code = -32603, .message = message });
    }

    fn refuse(self: *Context, refusal: Refusal) Refused {
        self.refusal = refusal;
        return error.Refused;
    }
};

pub const Method = struct {
    name: []const u8,
    /// Returns the result as JSON text.
    call: *const fn (Value, *Context) anyerror![]const u8,
};

/// `handler` is a `fn (Input, *Context) !Output`, of any types that `std.json` reads and writes.
pub fn method(name: []const u8, comptime handler: anytype) Method {
    const Input = @typeInfo(@TypeOf(handler)).@"fn".params[0].type.?;
    const Typed = struct {
        fn call(value: Value, context: *Context) anyerror![]const u8 {
            const input = if (Input == Value) value else try read(Input, context.arena, value);
            try check(input, .input, context, 0);
            const returned = try handler(input, context);
            try check(returned, .output, context, 0);
            const output = try write(context.arena, returned, .{});
            const attached = try write(context.arena, context.attached, omit_nulls);
            const comma = if (attached.len > "{}".len) "," else "";
            return std.mem.concat(context.arena, u8, &.{ "{\"output\":", output, comma, attached[1..] });
        }
    };
    return .{ .name = name, .call = Typed.call };
}

pub const Adapter = struct {
    name: []const u8,
    version: []const u8,
    tier: ?[]const u8 = null,
    meta: ?Value = null,
    methods: []const Method,
};

/// Answers requests until stdin closes.
pub fn serve(adapter: Adapter) !void {
    const requests, const wire = try takeWire();
    try wire.writeAll("\n"); // Ends a line that the library began as it loaded.

    var buffer: [64 * 1024]u8 = undefined;
    var stdin = requests.readerStreaming(&buffer);
    var arena: std.heap.ArenaAllocator = .init(std.heap.page_allocator);
    var store: Store = .{ .arena = .init(std.heap.page_allocator) };
    while (true) : (_ = arena.reset(.retain_capacity)) {
        var line: std.Io.Writer.Allocating = .init(arena.allocator());
        _ = stdin.interface.streamDelimiter(&line.writer, '\n') catch |err|
            return if (err == error.EndOfStream) {} else err;
        stdin.interface.toss(1);
        try wire.writeAll(try reply(adapter, arena.allocator(), &store, line.written()));
    }
}

/// Keeps stdin and stdout to ourselves. The library's are empty, and stderr.
fn takeWire() ![2]std.fs.File {
    if (@import("builtin").os.tag == .windows) {
        const wire: [2]std.fs.File = .{ .stdin(), .stdout() };
        const standard = std.os.windows.peb().ProcessParameters;
        standard.hStdInput = (try std.fs.openFileAbsolute("\\\\.\\NUL", .{})).handle;
        standard.hStdOutput = standard.hStdError;
        return wire;
    }
    const empty = try std.fs.openFileAbsolute("/dev/null", .{});
    return .{ try take(std.posix.STDIN_FILENO, empty), try take(std.posix.STDOUT_FILENO, .stderr()) };
}

/// Moves a descriptor to a number of our own, and puts `substitute` in its place.
fn take(fd: std.posix.fd_t, substitute: std.fs.File) !std.fs.File {
    const own = try std.posix.dup(fd);
    _ = try std.posix.fcntl(own, std.posix.F.SETFD, std.posix.FD_CLOEXEC);
    try std.posix.dup2(substitute.handle, fd);
    return .{ .handle = own };
}

const Refusal = struct { code: i32, message: []const u8, data: ?Reason = null };

const Params = struct {
    limits: Cost = .{},
    trace: bool = false,
    session: ?Value = null,
    session_end: bool = false,
    input: Value = .null,
};

/// The state of the session in progress.
const Store = struct {
    arena: std.heap.ArenaAllocator,
    session: ?[]const u8 = null,
    state: ?*anyopaque = null,

    fn enter(self: *Store, scratch: Allocator, params: Params) !void {
        const session = try write(scratch, params.session, .{});
        if (self.session == null or !std.mem.eql(u8, self.session.?, session)) {
            _ = self.arena.reset(.retain_capacity);
            self.state = null;
        }
        const goes_on = params.session != null and !params.session_end;
        self.session = if (goes_on) try self.arena.allocator().dupe(u8, session) else null;
    }
};

const write = std.json.Stringify.valueAlloc;
const omit_nulls: std.json.Stringify.Options = .{ .emit_null_optional_fields = false };

fn read(comptime T: type, arena: Allocator, value: Value) !T {
    return std.json.parseFromValueLeaky(T, arena, value, .{ .ignore_unknown_fields = true });
}

const Way = enum { input, output };

/// Refuses what `std.json` changes: it reads 1e400 as infinity, and writes NaN as a string and
/// bytes that are not UTF-8 as numbers. Deep nesting would make it panic.
fn check(value: anytype, comptime way: Way, context: *Context, depth: usize) Refused!void {
    const T = @TypeOf(value);
    if (way == .output and depth > 250) return context.crash("a cycle, or more than 250 levels of nesting", .{});
    if (T == Value) return if (way == .output) switch (value) {
        .array => |array| check(array.items, way, context, depth),
        .object => |object| checkMembers(object, way, context, depth),
        inline else => |scalar| check(scalar, way, context, depth),
    };
    if (comptime std.mem.startsWith(u8, @typeName(T), "json.hashmap.")) return checkMembers(value.map, way, context, depth);
    if (comptime std.meta.hasFn(T, if (way == .input) "jsonParseFromValue" else "jsonStringify")) return;
    switch (@typeInfo(T)) {
        .float => if (!std.math.isFinite(value) or (way == .output and @as(f64, @floatCast(value)) != value)) {
            return context.crash("the {s} holds the {s} {}, which JSON cannot", .{ @tagName(way), @typeName(T), value });
        },
        .optional => if (value) |payload| try check(payload, way, context, depth),
        .@"struct" => |info| inline for (info.fields) |field| {
            try check(@field(value, field.name), way, context, depth + 1);
        },
        .@"union" => switch (value) {
            inline else => |payload| try check(payload, way, context, depth + 1),
        },
        .array => |info| try check(@as([]const info.child, &value), way, context, depth),
        .vector => |info| try check(@as([info.len]info.child, value), way, context, depth),
        .pointer => |info| switch (info.size) {
            .one => try check(value.*, way, context, depth),
            .many, .c => try check(std.mem.span(value), way, context, depth),
            .slice => if (info.child != u8) {
                for (value) |item| try check(item, way, context, depth + 1);
            } else if (way == .output and !std.unicode.utf8ValidateSlice(value)) {
                return context.crash("the output holds the bytes {x}, which are not UTF-8", .{value});
            },
        },
        else => {},
    }
}

fn checkMembers(map: anytype, comptime way: Way, context: *Context, depth: usize) Refused!void {
    try check(map.keys(), way, context, depth);
    try check(map.values(), way, context, depth);
}

fn reply(adapter: Adapter, arena: Allocator, store: *Store, line: []const u8) ![]const u8 {
    var context: Context = .{
        .arena = arena,
        .method = "",
        .limits = .{},
        .trace_wanted = false,
        .session = null,
        .session_end = false,
        .store = store,
    };
    // The id is found in the text, so that a request that cannot be read is answered too.
    const start = (std.mem.indexOf(u8, line, "\"id\":") orelse return error.NoId) + "\"id\":".len;
    const id = line[start .. std.mem.indexOfAnyPos(u8, line, start, ",}") orelse line.len];
    const layout = "{{\"jsonrpc\":\"2.0\",\"id\":{s},\"{s}\":{s}}}\n";
    if (answer(adapter, line, &context)) |result| {
        return std.fmt.allocPrint(arena, layout, .{ id, "result", result });
    } else |err| {
        const crash: Refusal = .{ .code = -32603, .message = @errorName(err) };
        var refusal = if (err == error.Refused) context.refusal orelse crash else crash;
        refusal.message = try std.fmt.allocPrint(arena, "{f}", .{std.unicode.fmtUtf8(refusal.message)});
        return std.fmt.allocPrint(arena, layout, .{ id, "error", try write(arena, refusal, omit_nulls) });
    }
}

/// Fills the context in from a request, and returns its input.
fn receive(line: []const u8, context: *Context) !Value {
    const parsed = std.json.parseFromSliceLeaky(Value, context.arena, line, .{ .parse_numbers = false }) catch |err|
        return switch (err) {
            error.DuplicateField => context.crash("the input repeats a key", .{}),
            error.SyntaxError => context.crash("the input has a lone surrogate, or is not JSON", .{}),
            else => err,
        };
    const request = try read(struct { method: []const u8, params: Params = .{} }, context.arena, parsed);
    try context.store.enter(context.arena, request.params);
    context.method = request.method;
    context.limits = request.params.limits;
    context.trace_wanted = request.params.trace;
    context.session = request.params.session;
    context.session_end = request.params.session_end;
    return request.params.input;
}

fn echo(input: Value, _: *Context) !Value {
    return input;
}

fn answer(adapter: Adapter, line: []const u8, context: *Context) ![]const u8 {
    const input = try receive(line, context);
    const methods = try std.mem.concat(context.arena, Method, &.{ adapter.methods, &.{method("echo", echo)} });
    for (methods) |candidate| {
        if (std.mem.eql(u8, candidate.name, context.method)) return candidate.call(input, context);
    }
    if (!std.mem.eql(u8, context.method, "initialize")) {
        return context.refuse(.{ .code = -32601, .message = "no such method" });
    }
    const names = try context.arena.alloc([]const u8, methods.len);
    for (names, methods) |*name, listed| name.* = listed.name;
    return write(context.arena, .{
        .protocol = 1,
        .name = adapter.name,
        .version = adapter.version,
        .language = "zig",
        .tier = adapter.tier,
        .meta = adapter.meta,
        .methods = names,
    }, omit_nulls);
}
