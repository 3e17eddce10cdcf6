const std = @import("std");
const protocol = @import("protocol.zig");

const Context = protocol.Context;
const Value = std.json.Value;

fn gives(name: []const u8, comptime output: anytype) protocol.Method {
    const Constant = struct {
        fn handle(_: Value, _: *Context) !@TypeOf(output) {
            return output;
        }
    };
    return protocol.method(name, Constant.handle);
}

const Third = struct {
    pub fn jsonStringify(_: Third, json: *std.json.Stringify) !void {
        try json.write("1/3");
    }
};

const Link = struct { next: *const Link };
const ring: Link = .{ .next = &ring };

fn copy(input: Value, _: *Context) !Value {
    return input;
}

fn keys(input: Value, _: *Context) ![][]const u8 {
    return input.object.keys();
}

fn integer(input: struct { n: i64 }, _: *Context) !i64 {
    return input.n;
}

fn flag(input: struct { on: bool }, _: *Context) !bool {
    return input.on;
}

fn double(input: struct { n: f64 }, context: *Context) ![]const u8 {
    return std.fmt.allocPrint(context.arena, "{}", .{input.n});
}

fn write(_: Value, _: *Context) !bool {
    return try std.fs.File.stdout().write("write") == 5;
}

fn read(_: Value, _: *Context) !usize {
    var buffer: [64]u8 = undefined;
    return std.fs.File.stdin().read(&buffer);
}

fn child(script: []const u8, context: *Context) !bool {
    var process: std.process.Child = .init(&.{ "sh", "-c", script }, context.arena);
    return (try process.spawnAndWait()).Exited == 0;
}

fn throw(_: Value, _: *Context) !bool {
    return error.Boom;
}

fn rejectNotText(_: Value, context: *Context) !bool {
    return context.reject("\xff", .{ .name = "bad" });
}

fn boom() void {
    @panic("boom");
}

fn throwOther(_: Value, _: *Context) !bool {
    boom();
    return true;
}

fn recurse(input: Value, context: *Context) anyerror!u64 {
    var frame: [1024]u8 = undefined;
    std.mem.doNotOptimizeAway(&frame);
    return try recurse(input, context) + frame[0];
}

fn exit(_: Value, _: *Context) !bool {
    std.process.exit(3);
}

fn background(input: struct { wait: bool }, context: *Context) !bool {
    if (!input.wait) return context.unsupported("the panic would end the process at any time");
    (try std.Thread.spawn(.{}, boom, .{})).join();
    return true;
}

fn linger(_: Value, _: *Context) !bool {
    (try std.Thread.spawn(.{}, std.Thread.sleep, .{600 * std.time.ns_per_s})).detach();
    return true;
}

pub fn main() !void {
    try std.fs.File.stdout().writeAll("loading");
    try protocol.serve(.{ .name = "conformance", .version = "1", .methods = &.{
        gives("negative-zero", [_]f64{-0.0}),
        gives("doubles", [_]f64{ 0.1, std.math.floatTrueMin(f64), 2e23, std.math.floatMax(f64) }),
        gives("64-bits", @as(u64, std.math.maxInt(u64))),
        gives("100-bits", @as(u128, 1 << 100)),
        gives("nan", @as(struct { mean: f64 }, .{ .mean = std.math.nan(f64) })),
        gives("infinity", [_]f64{-std.math.inf(f64)}),
        gives("guarded", @as(struct { count: u8, lock: void }, .{ .count = 1, .lock = {} })),
        gives("not-text", @as([]const u8, "\xff")),
        gives("writes-itself", [_]Third{.{}}),
        gives("cycle", &ring),
        protocol.method("copy", copy),
        protocol.method("keys", keys),
        protocol.method("integer", integer),
        protocol.method("flag", flag),
        protocol.method("double", double),
        protocol.method("print", write),
        protocol.method("write", write),
        protocol.method("read", read),
        protocol.method("child", child),
        protocol.method("throw", throw),
        protocol.method("reject-not-text", rejectNotText),
        protocol.method("throw-other", throwOther),
        protocol.method("recurse", recurse),
        protocol.method("exit", exit),
        protocol.method("background", background),
        protocol.method("linger", linger),
    } });
}
