//! What is particular to each language: its files, and the programs that run or build them.

use std::path::Path;

use super::tree;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Language {
    Python,
    Ruby,
    JavaScript,
    Java,
    Zig,
    Go,
    Rust,
    C,
}

/// Build tools that know their true inputs, and take little time when there is nothing to do.
const INCREMENTAL_TOOLS: [&str; 7] = ["cargo", "go", "make", "gmake", "ninja", "cmake", "bazel"];

impl Language {
    const ALL: [Self; 8] = [
        Self::Python,
        Self::Ruby,
        Self::JavaScript,
        Self::Java,
        Self::Zig,
        Self::Go,
        Self::Rust,
        Self::C,
    ];

    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Python => &["py", "pyx"],
            Self::Ruby => &["rb", "gemspec"],
            Self::JavaScript => &["js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx"],
            Self::Java => &["java", "kt", "scala"],
            Self::Zig => &["zig", "zon"],
            Self::Go => &["go"],
            Self::Rust => &["rs"],
            Self::C => &["c", "h", "cc", "cpp", "hpp"],
        }
    }

    /// Of the other files that its code may load.
    fn library_extensions(self) -> &'static [&'static str] {
        match self {
            Self::Python | Self::Ruby => &["so", "pyd", "bundle", "dylib", "dll"],
            Self::JavaScript => &["node", "wasm"],
            Self::Java => &["class", "jar"],
            Self::Zig | Self::C => &["c", "h", "a", "so", "dylib"],
            Self::Go | Self::Rust => &[],
        }
    }

    /// The files that say what a project depends on, and how it is built.
    pub fn manifests(self) -> &'static [&'static str] {
        match self {
            Self::Python => &["pyproject.toml", "setup.cfg", "requirements.txt"],
            Self::Ruby => &["Gemfile", "Gemfile.lock"],
            Self::JavaScript => &["package.json", "package-lock.json", "tsconfig.json"],
            Self::Java => &["pom.xml", "build.gradle", "build.gradle.kts"],
            Self::Zig => &["build.zig.zon"],
            Self::Go => &["go.mod", "go.sum", "go.work"],
            Self::Rust => &["Cargo.toml", "Cargo.lock"],
            Self::C => &[],
        }
    }

    pub fn of_source(path: &Path) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|language| language.extensions().contains(&tree::extension(path)))
    }

    pub fn of_tool(path: &Path) -> Option<Self> {
        match tool_name(path) {
            "python" | "pypy" | "pip" | "uv" | "poetry" => Some(Self::Python),
            "ruby" | "bundle" => Some(Self::Ruby),
            "node" | "npm" | "npx" | "tsc" | "tsx" | "bun" | "deno" => Some(Self::JavaScript),
            "java" | "javac" | "mvn" | "mvnw" | "gradle" | "gradlew" => Some(Self::Java),
            "zig" => Some(Self::Zig),
            "go" => Some(Self::Go),
            "cargo" | "rustc" => Some(Self::Rust),
            _ => None,
        }
    }

    /// Whether code in this language could make use of the file.
    pub fn may_use(self, path: &Path) -> bool {
        let extension = tree::extension(path);
        self.extensions().contains(&extension)
            || self.library_extensions().contains(&extension)
            || self.manifests().contains(&tree::name(path))
    }
}

/// A program's name without its version or extension: `python` for `/usr/bin/python3.11`.
pub fn tool_name(path: &Path) -> &str {
    let name = tree::name(path).split('.').next().unwrap_or_default();
    name.trim_end_matches(|character: char| character.is_ascii_digit())
}

pub fn is_incremental(tool: &Path) -> bool {
    INCREMENTAL_TOOLS.contains(&tool_name(tool))
}

/// A build may write one of these, though it lies among the sources.
pub fn is_lock_file(path: &Path) -> bool {
    tree::extension(path) == "lock"
        || ["package-lock.json", "pnpm-lock.yaml", "go.sum"].contains(&tree::name(path))
}

/// Whether a compiler made it, so that it may differ between machines that have the same code.
pub fn is_compiled(path: &Path) -> bool {
    ["a", "o", "obj", "lib", "rlib", "class", "jar", "pyc"].contains(&tree::extension(path))
        || tree::is_native(path)
}
