//! Chromium, driven through the WebDriver protocol.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::send;
use crate::support::wait_until;

/// WebDriver's key codes.
pub const TAB: &str = "\u{E004}";
pub const ENTER: &str = "\u{E007}";
pub const END: &str = "\u{E010}";
pub const LEFT: &str = "\u{E012}";
pub const RIGHT: &str = "\u{E014}";
pub const SELECT_ALL: &str = "\u{E009}a\u{E000}";

const PATIENCE: Duration = Duration::from_secs(60);

/// It fails the test, when it is dropped, if a script has had an error.
pub struct Browser {
    driver: Child,
    /// The URL of its session.
    session: String,
}

impl Browser {
    /// Files that pages save go to `downloads`.
    pub fn start(downloads: &Path) -> Self {
        let driver = Command::new("chromedriver").arg("--port=0").stdout(Stdio::piped()).spawn();
        let mut driver = driver.expect("chromedriver is on the PATH");
        let mut lines = BufReader::new(driver.stdout.take().unwrap()).lines().map_while(Result::ok);
        let port = lines
            .find_map(|line| Some(line.split_once("successfully on port ")?.1.replace('.', "")));
        thread::spawn(move || lines.count());
        let mut browser =
            Self { driver, session: format!("http://127.0.0.1:{}/session", port.unwrap()) };

        let flags = "headless disable-gpu disable-quic no-first-run disable-background-networking \
                     disable-component-update disable-sync window-size=1280,900";
        #[cfg_attr(not(unix), expect(unused_mut))]
        let mut flags = Vec::from_iter(flags.split(' '));
        // Chromium's sandbox refuses to run as root.
        #[cfg(unix)]
        flags.extend(rustix::process::geteuid().is_root().then_some("no-sandbox"));
        let wanted = json!({
            "goog:chromeOptions": { "args": flags, "prefs": { "download.default_directory": downloads } },
            "goog:loggingPrefs": { "browser": "ALL" },
            "unhandledPromptBehavior": "ignore",
        });
        let session = browser.call("", json!({ "capabilities": { "alwaysMatch": wanted } }));
        browser.session += &format!("/{}", session["sessionId"].as_str().unwrap());
        browser
    }

    pub fn open(&self, url: &str) {
        self.call("/url", json!({ "url": url }));
    }

    pub fn evaluate(&self, expression: &str) -> Value {
        let script = format!(
            "const $ = (selector) => document.querySelector(selector); return {expression};"
        );
        self.call("/execute/sync", json!({ "script": script, "args": [] }))
    }

    /// Waits until the element that `selector` finds has `text` in it.
    #[track_caller]
    pub fn sees(&self, selector: &str, text: &str) {
        let started = Instant::now();
        loop {
            let found = self.evaluate(&format!("$({})?.textContent", json!(selector)));
            if found.as_str().is_some_and(|own| own.contains(text)) {
                return;
            }
            assert!(
                started.elapsed() < PATIENCE,
                "{selector} has {found}, not {text}; {:?}",
                self.errors()
            );
            thread::sleep(Duration::from_millis(50));
        }
    }

    /// Drags from the middle of one element to another, with a `mouse` or a `touch`.
    pub fn drag(&self, pointer: &str, from: &str, to: &str) {
        self.drag_with(pointer, 0, from, to);
    }

    pub fn right_click(&self, selector: &str) {
        self.drag_with("mouse", 2, selector, selector);
    }

    fn drag_with(&self, pointer: &str, button: u8, from: &str, to: &str) {
        self.sees(from, "");
        self.evaluate(&format!("$({}).scrollIntoView({{ block: 'nearest' }})", json!(from)));
        let [from, to] = [from, to].map(|selector| {
            let area = self.evaluate(&format!("$({}).getBoundingClientRect().toJSON()", json!(selector)));
            let middle = |start: &str, size: &str| (area[start].as_f64().unwrap() + area[size].as_f64().unwrap() / 2.0) as i64;
            json!({ "type": "pointerMove", "duration": 0, "x": middle("x", "width"), "y": middle("y", "height") })
        });
        let actions = json!([from, { "type": "pointerDown", "button": button }, to, { "type": "pointerUp", "button": button }]);
        let source = json!({ "type": "pointer", "id": pointer, "parameters": { "pointerType": pointer }, "actions": actions });
        self.call("/actions", json!({ "actions": [source] }));
    }

    pub fn click(&self, selector: &str) {
        self.drag("mouse", selector, selector);
    }

    pub fn choose(&self, select: &str, value: &str) {
        let option = format!("{select} [value='{value}']");
        self.sees(&option, "");
        self.call(&format!("{}/click", self.element(&option)), json!({}));
    }

    /// Presses keys, wherever the focus is.
    pub fn press(&self, keys: &str) {
        let strokes = keys
            .chars()
            .flat_map(|key| ["keyDown", "keyUp"].map(|own| json!({ "type": own, "value": key })));
        let source = json!({ "type": "key", "id": "keys", "actions": Vec::from_iter(strokes) });
        self.call("/actions", json!({ "actions": [source] }));
    }

    /// Waits for a prompt that has `question` in it, and answers it.
    pub fn answer(&self, question: &str, text: &str) {
        wait_until(|| {
            send(minreq::get(format!("{}/alert/text", self.session))).1.contains(question)
        });
        self.call("/alert/text", json!({ "text": text }));
        self.call("/alert/accept", json!({}));
    }

    /// Waits until `expression` is true.
    #[track_caller]
    pub fn finds(&self, expression: &str) {
        wait_until(|| self.evaluate(&format!("Boolean({expression})")) == true);
    }

    pub fn reload(&self) {
        self.call("/refresh", json!({}));
    }

    /// Types into an element. A file input takes a path.
    pub fn enter(&self, selector: &str, text: &str) {
        self.call(&format!("{}/value", self.element(selector)), json!({ "text": text }));
    }

    /// The scripts' errors since the last call. A request that fails is none.
    fn errors(&self) -> Vec<Value> {
        let log = self.call("/se/log", json!({ "type": "browser" }));
        log.as_array()
            .unwrap()
            .iter()
            .filter(|entry| entry["level"] == "SEVERE" && entry["source"] != "network")
            .cloned()
            .collect()
    }

    fn element(&self, selector: &str) -> String {
        let found = self.call("/element", json!({ "using": "css selector", "value": selector }));
        format!(
            "/element/{}",
            found.as_object().unwrap().values().next().unwrap().as_str().unwrap()
        )
    }

    fn call(&self, path: &str, body: Value) -> Value {
        let (status, text) =
            send(minreq::post(format!("{}{path}", self.session)).with_body(body.to_string()));
        assert_eq!(status, 200, "{path} {body}: {text}");
        serde_json::from_str::<Value>(&text).unwrap()["value"].take()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let errors = if thread::panicking() { Vec::new() } else { self.errors() };
        let _ = minreq::delete(&self.session).with_timeout(20).send();
        let _ = self.driver.kill();
        let _ = self.driver.wait();
        assert!(errors.is_empty(), "{errors:?}");
    }
}
