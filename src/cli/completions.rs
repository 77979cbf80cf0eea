use clap::CommandFactory;

use super::{Cli, Outcome};

#[derive(clap::Args)]
pub struct Completions {
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self) -> Outcome {
        // Made whole first, since the generator panics at a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "embattle", &mut script);
        super::print(String::from_utf8_lossy(&script).replace('\t', "    ").trim_end());
        Ok(true)
    }
}
