//! What a new adapter in each language is made of.
//!
//! The protocol files, and the build files that suit any adapter, are those of `adapters/`.

/// A language that `new-adapter` can write an adapter in.
#[derive(Debug)]
pub struct Language {
    pub name: &'static str,
    /// The file that the user edits: its path in the adapter's folder, and its text.
    pub(super) handlers: File,
    pub(super) protocol: File,
    /// The protocol files of earlier releases, each as the start of its BLAKE3 digest.
    pub(super) earlier: &'static [&'static str],
    pub(super) others: &'static [File],
    pub(super) requires: &'static [&'static str],
    pub(super) build: &'static [&'static str],
    /// Globs, from the adapter's folder.
    pub(super) sources: &'static [&'static str],
    pub(super) command: &'static [&'static str],
}

type File = (&'static str, &'static str);

macro_rules! shipped {
    ($language:literal, $path:literal) => {
        ($path, include_str!(concat!("../../adapters/", $language, "/", $path)))
    };
}

pub static LANGUAGES: [Language; 7] = [
    Language {
        name: "typescript",
        handlers: ("handlers.ts", include_str!("templates/typescript/handlers.ts")),
        protocol: shipped!("typescript", "protocol.ts"),
        earlier: &["20486b5355d6cde5"],
        others: &[
            shipped!("typescript", "package.json"),
            shipped!("typescript", "tsconfig.json"),
            (".gitignore", "/dist/\n/node_modules/\n"),
        ],
        requires: &["node", "npm"],
        build: &["npm", "run", "build"],
        sources: &["*.ts", "*.json"],
        command: &["node", "dist/handlers.js"],
    },
    Language {
        name: "go",
        handlers: ("handlers.go", include_str!("templates/go/handlers.go")),
        protocol: shipped!("go", "protocol/protocol.go"),
        earlier: &["4952db41ff7444da"],
        others: &[shipped!("go", "go.mod"), (".gitignore", "/adapter\n/adapter.exe\n")],
        requires: &["go"],
        build: &["go", "build", "-buildvcs=false", "-o", "adapter", "."],
        sources: &["**/*.go", "go.*"],
        command: &["./adapter"],
    },
    Language {
        name: "python",
        handlers: ("handlers.py", include_str!("templates/python/handlers.py")),
        protocol: shipped!("python", "protocol.py"),
        earlier: &["7aeb91f2a63c0ac6"],
        others: &[(".gitignore", "__pycache__/\n")],
        requires: &["python3"],
        build: &[],
        sources: &["*.py"],
        // Python trusts its bytecode after an edit that keeps a file's size and its second.
        command: &["python3", "-B", "handlers.py"],
    },
    Language {
        name: "zig",
        handlers: ("handlers.zig", include_str!("templates/zig/handlers.zig")),
        protocol: shipped!("zig", "protocol.zig"),
        earlier: &["cfa5ab7cc5705bb5"],
        others: &[
            ("build.sh", include_str!("templates/zig/build.sh")),
            (".gitignore", "/adapter\n/adapter.exe\n/adapter.pdb\n/.venv/\n"),
        ],
        requires: &[],
        build: &["sh", "build.sh"],
        sources: &["*.zig", "build.sh"],
        command: &["./adapter"],
    },
    Language {
        name: "ruby",
        handlers: ("handlers.rb", include_str!("templates/ruby/handlers.rb")),
        protocol: shipped!("ruby", "protocol.rb"),
        earlier: &["fe14077f0c9cfa6e"],
        others: &[],
        requires: &["ruby"],
        build: &[],
        sources: &["*.rb"],
        command: &["ruby", "handlers.rb"],
    },
    Language {
        name: "java",
        handlers: ("src/Handlers.java", include_str!("templates/java/Handlers.java")),
        protocol: shipped!("java", "src/Protocol.java"),
        earlier: &["c0788b9cc3402b8b"],
        others: &[shipped!("java", "pom.xml"), (".gitignore", "/target/\n")],
        requires: &["java", "mvn"],
        build: &["mvn", "--quiet", "--batch-mode"],
        sources: &["src/**/*.java", "pom.xml"],
        command: &["java", "-cp", "target/classes:target/dependency/*", "Handlers"],
    },
    Language {
        name: "rust",
        // These two end in `.in` because Cargo and rustfmt would take them for a crate.
        handlers: ("handlers.rs", include_str!("templates/rust/handlers.rs.in")),
        protocol: shipped!("rust", "protocol.rs"),
        earlier: &["66cdef858f33d978"],
        others: &[
            shipped!("rust", "exact.rs"),
            ("Cargo.toml", include_str!("templates/rust/Cargo.toml.in")),
            (".gitignore", "/target/\n"),
        ],
        requires: &["cargo"],
        build: &["cargo", "build", "--release", "--target-dir", "target"],
        sources: &["*.rs", "Cargo.*"],
        command: &["./target/release/adapter"],
    },
];
