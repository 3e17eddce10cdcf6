//! Each handler takes a case's input, calls your library, and returns the output.

const std = @import("std");
const protocol = @import("protocol.zig");

const Text = struct { text: []const u8 };

fn textUpper(input: Text, context: *protocol.Context) !Text {
    return .{ .text = try std.ascii.allocUpperString(context.arena, input.text) };
}

fn mathDivide(input: struct { a: i64, b: i64 }, context: *protocol.Context) !struct { quotient: i64 } {
    // Only a rejection meets an expected error. Any other error is a crash.
    if (input.b == 0) return context.reject("b is zero", .{ .name = "division-by-zero" });
    return .{ .quotient = @divTrunc(input.a, input.b) };
}

pub fn main() !void {
    try protocol.serve(.{
        .name = "my-library",
        .version = "0.1.0",
        .methods = &.{
            protocol.method("text.upper", textUpper),
            protocol.method("math.divide", mathDivide),
        },
    });
}
