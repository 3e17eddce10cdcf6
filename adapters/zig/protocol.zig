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
            const output = try write(context.arena, try handler(input, context), .{});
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
    // Keep the real stdout to ourselves, so that stray prints go to stderr.
    const wire: std.fs.File = .{ .handle = try std.posix.dup(std.posix.STDOUT_FILENO) };
    try std.posix.dup2(std.posix.STDERR_FILENO, std.posix.STDOUT_FILENO);

    var buffer: [64 * 1024]u8 = undefined;
    var stdin = std.fs.File.stdin().readerStreaming(&buffer);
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

fn reply(adapter: Adapter, arena: Allocator, store: *Store, line: []const u8) ![]const u8 {
    const Request = struct { id: i64, method: []const u8, params: Params = .{} };
    const parsed = try std.json.parseFromSliceLeaky(Value, arena, line, .{ .parse_numbers = false });
    const request = try read(Request, arena, parsed);
    try store.enter(arena, request.params);
    var context: Context = .{
        .arena = arena,
        .method = request.method,
        .limits = request.params.limits,
        .trace_wanted = request.params.trace,
        .session = request.params.session,
        .session_end = request.params.session_end,
        .store = store,
    };
    const layout = "{{\"jsonrpc\":\"2.0\",\"id\":{d},\"{s}\":{s}}}\n";
    if (answer(adapter, request.params.input, &context)) |result| {
        return std.fmt.allocPrint(arena, layout, .{ request.id, "result", result });
    } else |err| {
        const crash: Refusal = .{ .code = -32603, .message = @errorName(err) };
        const refusal = if (err == error.Refused) context.refusal orelse crash else crash;
        return std.fmt.allocPrint(arena, layout, .{ request.id, "error", try write(arena, refusal, omit_nulls) });
    }
}

fn echo(input: Value, _: *Context) !Value {
    return input;
}

fn answer(adapter: Adapter, input: Value, context: *Context) ![]const u8 {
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
