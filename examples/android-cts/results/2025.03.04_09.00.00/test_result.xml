<?xml version="1.0" encoding="UTF-8"?>
<!-- An invented result, for docs/tutorial.md. -->
<Result start="1741078800000" end="1741078895000" suite_name="CTS" suite_version="15_r2" suite_plan="cts" suite_build_number="7001"
    command_line_args="cts" host_name="lab-1" devices="HERON001">
  <Build build_fingerprint="acme/heron/heron:15/AP3A/1002:user/release-keys" build_version_security_patch="2025-03-01" />
  <Summary pass="4" failed="1" modules_done="2" modules_total="2" />
  <Module name="CtsCameraTestCases" abi="arm64-v8a" runtime="60000" done="true" pass="2" total_tests="3">
    <TestCase name="android.camera.cts.CaptureTest">
      <Test result="pass" name="testFlash" />
      <Test result="pass" name="testFocus" />
      <Test result="fail" name="testZoom">
        <Failure message="java.lang.AssertionError: No frame after 2000 ms">
          <StackTrace>java.lang.AssertionError: No frame after 2000 ms
	at org.junit.Assert.fail(Assert.java:89)
	at android.camera.cts.CaptureTest.testZoom(CaptureTest.java:142)</StackTrace>
        </Failure>
      </Test>
    </TestCase>
  </Module>
  <Module name="CtsNetTestCases" abi="arm64-v8a" runtime="30000" done="true" pass="2" total_tests="2">
    <TestCase name="android.net.cts.DnsTest">
      <Test result="pass" name="testLookup" />
      <Test result="pass" name="testTimeout" />
    </TestCase>
  </Module>
</Result>
