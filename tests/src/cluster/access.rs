//! Logins and TLS.

use super::*;

const SECRET: &str = "s3cret";

/// Breeds a step with a worker, both started by `command`, and checks that `secret` does not leak.
fn breeds_discreetly(site: &Site, secret: &str, command: impl Fn(&str) -> Command) {
    let worker = Process::start(command("worker --threads 1"));
    let mut run = Process::start(command("evolve --games 4 --set 'pairs per step = 2'"));
    run.succeeds();
    let files = fs::read_dir(site.sandbox.path("run")).unwrap();
    let files =
        files.map(|file| String::from_utf8_lossy(&fs::read(file.unwrap().path()).unwrap()).into());
    assert!(files.chain([worker.log(), run.log()]).all(|text: String| !text.contains(secret)));
    fs::remove_dir_all(site.sandbox.path("run")).unwrap();
}

#[test]
#[ignore = "needs nats-server"]
fn passwords_and_tokens_log_in_and_are_never_shown() {
    for (authorization, login, variables) in [
        (
            "user: ann, password: s3cret",
            "ann:s3cret",
            &[("NATS_USER", "ann"), ("NATS_PASSWORD", SECRET)][..],
        ),
        ("token: s3cret", SECRET, &[("NATS_TOKEN", SECRET)]),
    ] {
        let site = Site::around(Server::start(&format!("authorization {{ {authorization} }}")));
        let with = |login: &str, arguments: &str| {
            site.sandbox
                .command(&format!("{arguments} --nats nats://{login}@{}", site.server.address))
        };
        breeds_discreetly(&site, SECRET, |arguments| with(login, arguments));
        breeds_discreetly(&site, SECRET, |arguments| {
            let mut command = site.command(arguments);
            command.envs(variables.iter().copied());
            command
        });

        let refused = with(&format!("{login}x"), "worker").output().unwrap();
        let message = String::from_utf8(refused.stderr).unwrap();
        assert_eq!(refused.status.code(), Some(1));
        assert!(message.contains("refused this login") && !message.contains(SECRET), "{message}");
    }
}

#[test]
#[ignore = "needs nats-server"]
fn an_nkey_logs_in() {
    let key = nkeys::KeyPair::new_user();
    let users = format!("authorization {{ users: [{{ nkey: {} }}] }}", key.public_key());
    let (site, seed) = (Site::around(Server::start(&users)), key.seed().unwrap());
    site.sandbox.write("key", format!("{seed}\n"));
    breeds_discreetly(&site, &seed, |arguments| {
        site.command(&format!("{arguments} --nats-creds key"))
    });

    site.sandbox.write("notes", SECRET);
    let wrong = format!("worker --nats {} --nats-creds", site.server.url());
    site.sandbox.refuses(&format!("{wrong} notes"), 1, &["notes", "not NATS credentials"]);
    site.sandbox.refuses(&format!("{wrong} absent"), 1, &["absent", "no such file"]);
}

#[test]
#[ignore = "needs nats-server and openssl"]
fn tls_checks_both_ends() {
    let sandbox = Sandbox::new();
    let certify = |name: &str, more: &str| {
        let arguments = format!(
            "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={name} \
             -keyout {name}.key -out {name}.pem {more}"
        );
        let mut openssl = Command::new("openssl");
        openssl.args(arguments.split_whitespace()).current_dir(sandbox.path(""));
        assert!(openssl.output().unwrap().status.success());
        [".pem", ".key"].map(|ending| sandbox.path(&format!("{name}{ending}")))
    };
    let [authority, _] = certify("ca", "");
    certify("other", "");
    let leaf = "-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE \
                -addext subjectAltName=IP:127.0.0.1";
    let ([certificate, key], _) = (certify("server", leaf), certify("client", leaf));
    let server = Server::start(&format!(
        "tls {{ cert_file: {certificate:?}, key_file: {key:?}, ca_file: {authority:?}, verify: true }}"
    ));

    let (site, identity) =
        (Site { server, sandbox }, "--nats-cert client.pem --nats-key client.key");
    breeds_discreetly(&site, "PRIVATE KEY", |arguments| {
        site.command(&format!("{arguments} --nats-ca ca.pem {identity}"))
    });
    let wrong = format!("worker --nats {} --nats-ca other.pem {identity}", site.server.url());
    site.sandbox.refuses(&wrong, 1, &["certificate", "--nats-ca"]);
}

/// Runs the manual's recipe for a server on `localhost`, with a `nats-server` that only records its
/// arguments. `before` is shell code to run first.
fn follow_recipe(before: &str) -> Sandbox {
    let blocks = include_str!("../../../docs/cluster.md").split("```");
    let recipe =
        blocks.filter_map(|block| block.strip_prefix("sh\n")).find(|it| it.contains("umask"));
    let recipe = recipe.unwrap().replace("breeder", "localhost").replace("nats-server", "record");
    let script = format!("record() {{ echo \"$@\" > arguments; }}\n{before}\n{recipe}");
    let sandbox = Sandbox::new();
    Command::new("sh").args(["-c", &script]).current_dir(sandbox.path("")).output().unwrap();
    sandbox
}

#[test]
#[ignore = "needs nats-server and openssl"]
fn the_manuals_recipe_starts_a_closed_server_or_none() {
    assert!(!follow_recipe("openssl() { false; }").path("arguments").exists());

    let sandbox = follow_recipe("");
    assert_eq!(sandbox.read("arguments"), "-js -c nats.conf\n");
    let absolute = |name: &str| format!("{:?}", sandbox.path(name));
    let configuration = sandbox.read("nats.conf").replace("nats.pem", &absolute("nats.pem"));
    let server = Server::start(&configuration.replace("nats.key", &absolute("nats.key")));
    let access = format!(
        "--nats tls://{} --nats-ca nats.pem",
        server.address.replace("127.0.0.1", "localhost")
    );
    let (token, site) = (sandbox.read("nats.token"), Site { server, sandbox });
    site.sandbox.refuses(&format!("worker {access}"), 1, &["refused this login"]);
    breeds_discreetly(&site, token.trim(), |arguments| {
        let mut command = site.sandbox.command(&format!("{arguments} {access}"));
        command.env("NATS_TOKEN", token.trim());
        command
    });
}

#[test]
#[ignore = "needs nats-server, openssl and Python"]
fn a_server_that_waits_for_the_handshake_is_reached() {
    let site = Site { server: Server::start(""), sandbox: follow_recipe("") };
    let mut proxy = Command::new("python3");
    proxy.args(["-c", include_str!("tls_first.py"), &site.server.address]);
    proxy.current_dir(site.sandbox.path(""));
    let proxy = Process::start(proxy);
    wait_until(|| proxy.log().contains('\n'));
    let port = proxy.log().lines().next().unwrap().to_owned();
    breeds_discreetly(&site, "PRIVATE KEY", |arguments| {
        site.sandbox
            .command(&format!("{arguments} --nats tls://localhost:{port} --nats-ca nats.pem"))
    });
}
