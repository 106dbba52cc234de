"""Signing in, an upload, a chart and a download in Firefox. Playwright cannot drive Debian's build; Marionette can."""

import shutil

import pytest
from marionette_driver import By, Wait
from marionette_driver.errors import NoSuchElementException, StaleElementException
from marionette_driver.marionette import Marionette

from tests import made_up
from tests.browser.dashboard import PATIENCE, serve

FIREFOX = shutil.which("firefox-esr")


@pytest.fixture
def firefox(tmp_path):
    preferences = {
        "network.dns.disabled": True,  # Firefox would call home
        "browser.download.folderList": 2,
        "browser.download.dir": str(tmp_path / "downloads"),
    }
    (tmp_path / "downloads").mkdir()
    driver = Marionette(bin=FIREFOX, headless=True, port=0, prefs=preferences, gecko_log=str(tmp_path / "firefox.log"))
    driver.start_session()
    yield driver
    driver.quit(in_app=False)
    driver.cleanup()


@pytest.mark.skipif(not FIREFOX, reason="firefox-esr is not installed")
def test_sign_in_upload_chart_and_download(firefox, project, tmp_path):
    passing = NoSuchElementException, StaleElementException
    wait = Wait(firefox, PATIENCE / 1000, ignored_exceptions=passing)

    def find(path):
        return wait.until(lambda _: firefox.find_element(By.XPATH, path))

    def click(path):
        find("//*[@data-test-script-state='notRunning']")
        firefox.execute_script("arguments[0].click()", [find(path)])

    log = made_up.save(project, made_up.log())
    with serve(tmp_path / "home", project.path, ROCKDASH_PASSWORD="granite") as url:
        firefox.navigate(url.replace("//", "//anyone:granite@") + "/_stcore/health")
        firefox.navigate(f"{url}/data")
        find("//input[@type='file']").send_keys(str(log))
        click("//button[contains(., 'Import 1 file')]")
        find("//*[contains(text(), 'Imported 1 file')]")
        assert project.samples()["torque"].tolist() == pytest.approx([3000, 2400, 1500])

        firefox.navigate(f"{url}/stages")
        assert "Torque" in find("//*[contains(@class, 'rockdash-chart')][@data-draws]").text

        firefox.navigate(f"{url}/report")
        click("//button[contains(., 'Workbook')][not(@disabled)]")
        [saved] = wait.until(lambda _: [file for file in tmp_path.glob("downloads/*.xlsx") if file.stat().st_size])
        assert saved.read_bytes().startswith(b"PK")
